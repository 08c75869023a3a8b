// The one dialog, which asks for what an edit needs and shows its error in place.

const dialog = byId("dialog");

function field(text, control, hint) {
  return make("label", { className: "field" }, text, hint && make("span", { className: "soft" }, ` ${hint}`), control);
}

const textInput = (value, properties = {}) => make("input", { value, dir: "auto", autocomplete: "off", ...properties });

function choice(options, value) {
  const select = make("select", {}, options.map(([key, text]) => make("option", { value: key }, text)));
  select.value = value ?? select.value;
  return select;
}

// Give a list its options. They stay if they are the same, since new ones would close an open list.
function setOptions(select, options) {
  if (select.dataset.options === JSON.stringify(options)) return;
  select.dataset.options = JSON.stringify(options);
  redraw(select, [...choice(options).options]);
}

// With no `submit`, the dialog only informs.
function openDialog(title, content, label, submit) {
  const error = make("p", { className: "error", role: "alert" });
  const accept = submit && make("button", { className: "primary" }, label);
  const cancel = button(submit ? "Cancel" : "Close", () => dialog.close());
  const heading = make("h2", { id: "dialog-title", dir: "auto" }, title);
  const form = make("form", {}, heading, content, error, make("div", { className: "row" }, cancel, accept));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!accept || accept.classList.contains("waiting")) return;
    accept.classList.add("waiting");
    try {
      await submit();
      if (form.isConnected) dialog.close();
    } catch (failure) {
      if (dialog.open && form.isConnected) error.textContent = failure.message;
      else showTrouble(failure.message);
    }
    accept.classList.remove("waiting");
  };
  dialog.replaceChildren(form);
  if (!dialog.open) dialog.showModal();
  form.querySelector("input:not([type])")?.select();
}

// The button that opened the dialog may have been redrawn since, and then the focus has no home.
dialog.addEventListener("close", () => {
  if (!dialog.open && [document.body, ...dialog.querySelectorAll("*")].includes(document.activeElement)) focusView();
});
