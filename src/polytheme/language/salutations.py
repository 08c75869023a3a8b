"""How letters open and close, as patterns for `re.IGNORECASE | re.VERBOSE`."""

HELLO = r"""(?:hi|hello|hey|hiya|dear|greetings|good\ (?:morning|afternoon|evening|day)|hallo
    |guten\ (?:tag|morgen)|sehr\ geehrter?|liebes?r?|bonjour|hola|estimad[oa]s?|buenos\ d[ií]as
    |buongiorno|olá|beste|geachte)"""
ADDRESSEE = r"""(?:team|all|there|guys|folks|everyone|again|support|sirs?|madam|or|and|help\ ?desk
    |customers?|services?|care|colleagues|damen|und|herren|zusammen|mrs?\.?|ms\.?|dr\.?)"""
FAREWELL = r"""(?:(?:with\ )?(?:kind(?:est)?\ |best\ |warm(?:est)?\ |thanks\ (?:and|&)\ )?regards
    |best\ wishes|(?:yours\ )?sincerely(?:\ yours)?|yours\ (?:faithfully|truly)|respectfully
    |mit\ freundlichen\ gr(?:ü|ue)(?:ß|ss)en|(?:viele|beste|liebe|freundliche)\ grü(?:ß|ss)e|mfg
    |(?:bien\ )?cordialement|(?:un\ )?saludos?|atentamente|cordiali\ saluti|atenciosamente
    |met\ vriendelijke\ groet(?:en)?)"""
# These can be part of an answer, so they close a letter only if a name follows.
THANKS = r"""(?:(?:many\ )?thanks(?:\ again|\ in\ advance)?|thank\ you(?:\ in\ advance)?|cheers
    |(?:all\ the\ )?best|warmly|danke|merci|gracias)"""
