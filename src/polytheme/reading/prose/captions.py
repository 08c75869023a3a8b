"""Read WebVTT and SRT captions as turns of speech."""

import html
import re

_SPEAKER = re.compile(r"(?:>>+|-) +|((?:[^\W\d_a-z][\w.'’-]* ?){1,3}\d*): +")
_NOT_SPEECH = re.compile(r"\[[^\[\]]*\]|\{\\[^{}]*\}|♪")
_PAUSE_SECONDS = 3
_RUN_WORDS, _LONGEST_RUN_WORDS = 60, 200


def read_captions(text: str) -> list[str]:
    """Return each speaker's turn, or each run of cues if no speaker is named."""
    import webvtt

    kind = "vtt" if text.startswith("WEBVTT") else "srt"
    # A line of spaces belongs to its cue in WebVTT, but ends it in SRT.
    rows = [row.rstrip() or row * (kind == "vtt") for row in text.strip().split("\n")]
    turns: list[list[str]] = [[]]
    speaker, shown, end = None, [""], 0
    for cue in webvtt.from_buffer(rows, format=kind).captions:
        lines = [_NOT_SPEECH.sub("", html.unescape(line)).strip() for line in cue.text.split("\n")]
        lines = [" ".join(line.split()) for line in lines if line]
        pause = cue.start_time.in_seconds() - end
        same = cue.voice in (None, speaker)
        new = _unseen(shown, lines) if same and pause <= 1 else lines
        shown, end = lines or shown, cue.end_time.in_seconds()
        if not same or (speaker is None and (pause >= _PAUSE_SECONDS or _is_long(turns[-1]))):
            turns.append([])
        speaker = cue.voice or speaker
        for line in new:
            if mark := _SPEAKER.match(line):
                turns += [[]] if mark[1] is None or mark[1] != speaker else []
                speaker, line = mark[1], line[mark.end() :]
            turns[-1] += line.split()
    return [" ".join(turn) for turn in turns if turn]


def _unseen(shown: list[str], lines: list[str]) -> list[str]:
    """Drop what a cue repeats from the previous cue, as scrolling automatic captions do."""
    for count in range(min(len(shown), len(lines)), 0, -1):
        if shown[-count:] == lines[:count]:
            return lines[count:]
    before, words = " ".join(shown).split(), " ".join(lines).split()
    # The overlap must be two words or more, since a single repeated word was probably said twice.
    for count in range(min(len(before), len(words)), 1, -1):
        if before[-count:] == words[:count]:
            return [" ".join(words[count:])]
    return lines


def _is_long(turn: list[str]) -> bool:
    ended = len(turn) >= _RUN_WORDS and turn[-1].endswith((".", "?", "!", "。"))
    return ended or len(turn) >= _LONGEST_RUN_WORDS
