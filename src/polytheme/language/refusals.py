"""The words with which people decline to answer in other languages than English.

A refusal has a word of the first list, which says "no" or "nothing", and apart from those only
words of the second. So "kein Kommentar" is one, and "kein WLAN" is not.
"""

import re
import unicodedata
from functools import cache

_SPACED = {
    "de": (
        "nichts nix nein nö ne nee nicht kein keine keinen keins keinerlei entfällt ka kp egal",
        """ich mir es das da dazu dem hier ist gibt habe hab weiß weiss wüsste kann möchte will
        fällt ein sagen zu hinzuzufügen ergänzen anzumerken beurteilen gar überhaupt absolut rein
        eigentlich wirklich leider so gerade grad spontan momentan aktuell zurzeit derzeit im moment
        bisher soweit sonst weiter weitere weiteren weiteres mehr besonderes bestimmtes konkretes
        kommentar kommentare ahnung angabe angaben meinung idee plan anmerkung anmerkungen
        bemerkungen vorschläge zutreffend trifft sicher genau danke ehrlich gesagt viel was
        beantworten antworten dass hm hmm puh äh""",
    ),
    "fr": (
        "rien non pas aucun aucune sans néant ras nsp jsp bof",
        """je j ne n ai sais vois suis à a de d du en me m y il ça cela le l pour tout absolument
        vraiment trop franchement honnêtement moment instant dire ajouter rajouter signaler
        déclarer redire spécial particulier particulière autre plus vient esprit idée avis opinion
        commentaire commentaires remarque remarques suggestion suggestions objet concerné concernée
        applicable sûr sûre prononce se merci grand chose préfère répondre quoi bah ben euh
        chais""",
    ),
    "es": (
        "nada no ninguno ninguna ningún ni sin ns nc",
        """lo la el sé se sabe contesta me tengo hay que de en por a al estoy absolutamente absoluto
        verdad pues realmente momento ahora más decir añadir agregar comentar especial particular
        ocurre idea comentario comentarios opinión sugerencia sugerencias observaciones aplica
        procede seguro segura gracias prefiero responder contestar sabría menor decirte q
        mmm""",
    ),
    "it": (
        "niente nient nulla no non nessuno nessuna nessun boh mah",
        """lo so saprei ho ne mi in di da a al per il assolutamente proprio davvero sinceramente
        momento ora altro dire aggiungere segnalare dichiarare particolare che viene mente idea
        commento commenti opinione suggerimento osservazione applicabile pertinente sono sicuro
        grazie preferisco rispondere un riguarda""",
    ),
    "pt": (
        "nada não nem nenhum nenhuma sem",
        """eu sei tenho faço me a de em no por o se absolutamente mesmo momento enquanto agora mais
        dizer declarar acrescentar comentar especial particular ocorre ideia comentário comentários
        opinião sugestão sugestões observações aplica aplicável certeza obrigado obrigada prefiro
        responder que acho hum menor""",
    ),
    "nl": (
        "niets niks nee neen niet geen nvt",
        """ik het weet zou heb kan me mij te toe van op in dit helemaal eigenlijk echt zo even
        verder verdere meer moment voegen melden zeggen bedenken schiet binnen bijzonders speciaals
        idee flauw commentaar mening opmerking opmerkingen suggesties toepassing weten bedankt
        hoor nou er zeg liever""",
    ),
    "pl": (
        "nic nie nwm brak bez żadnych żadne",
        """wiem mam mi do w na tej chwili razie absolutnie zupełnie raczej chyba właściwie więcej
        dodania powiedzenia szczególnego konkretnego przychodzi głowy pojęcia zdania uwag
        komentarza komentarzy sugestii opinii dotyczy dziękuję hmm no to szczerze wolę
        odpowiadać""",
    ),
    "sv": (
        "inget ingenting nej nä nja inte ej ingen inga",
        """jag vet har kan kommer komma på att just nu alls absolut egentligen riktigt mer direkt
        särskilt speciellt något tillägga säga aning kommentar kommentarer åsikt synpunkter förslag
        aktuellt tillämpligt tack hmm vad vill svara""",
    ),
    "tr": (
        "yok hayır hiç hiçbir hiçbiri bilmiyorum bilmiyom bilmem yorumsuz gelmiyor değilim",
        """bir şey birşey şu an şimdilik pek başka aklıma yorum yorumum fikrim önerim ekleyecek
        eklemek söyleyecek istediğim emin teşekkürler şeyim bişey valla yani herhangi görüşüm""",
    ),
    "ru": (
        "ничего нет неа хз незнаю не нечего без никаких затрудняюсь",
        """я мне у меня знаю могу пока вообще абсолютно совсем даже больше особо особенного добавить
        сказать ответить приходит в на голову ум понятия имею комментариев замечаний предложений
        мнения применимо уверен спасибо да ну хочу отвечать скажу""",
    ),
    "ko": (
        """없음 없습니다 없어요 없다 없네요 모름 몰라요 모르겠습니다 모르겠어요
        모르겠음 아니요 노코멘트 없슴""",
        """딱히 특별히 별로 전혀 잘 더 지금은 아직은 아무것도 할 말 말이 의견 의견이 해당 사항
        생각나는 게 추가할 내용""",
    ),
    "ar": (
        "لا ولا ليس مفيش لاشيء لايوجد بدون ما",
        "شيء شي يوجد أعرف أعلم أدري تعليق لدي عندي رأي فكرة ملاحظات ينطبق أضيفه محدد حاليا شكرا",
    ),
}
# These scripts have no spaces, so their words are looked for inside the text.
_UNSPACED = {
    "zh": (
        "没 沒 无 無 不知道 不清楚 不适用 不确定 不好说 想不到 想不出 不晓得 不想回答",
        """有 了 啥 什么 什麼 我 也 真的 完全 暂时 暂 目前 其他 别的 特别 的 意见 意見 建议 建議
        评论 想法 补充 可 要 想 好 说 奉告 嗯 啊 吧 谢谢""",
    ),
    "ja": (
        """なし 無し ない 無い ありません ございません わかりません 分かりません わからない
        分からない 思いつきません 思いつかない ノーコメント いいえ 不明""",
        "特に とくに 別に 何も なにも 全く よく 今のところ 今 コメント 意見 該当 言うこと は です",
    ),
}


def is_refusal(words: list[str]) -> bool:
    """Whether some lower-case words decline to answer, in one of the languages."""
    spaced, unspaced = _tables()
    if "".join(words).isascii():
        plain = {*words}
    else:
        plain, joined = {*map(_unaccented, words)}, "".join(words)
        if any(no.search(joined) and not either.sub("", joined) for no, either in unspaced):
            return True
    return any(plain <= either and not plain.isdisjoint(no) for no, either in spaced)


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


@cache
def _tables() -> tuple[list[list[set[str]]], list[list[re.Pattern[str]]]]:
    """Return for each language the words that say no, and those together with the others."""
    spaced = [
        [{*_unaccented(words).split()} for words in (no, f"{no} {others}")]
        for no, others in _SPACED.values()
    ]
    unspaced = [
        [
            re.compile("|".join(sorted(words.split(), key=len, reverse=True)))
            for words in (no, f"{no} {others}")
        ]
        for no, others in _UNSPACED.values()
    ]
    return spaced, unspaced
