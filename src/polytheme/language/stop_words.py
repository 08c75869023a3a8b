"""English words that carry no subject. Saved indexes and document models depend on this list."""

STOP_WORDS = frozenset(
    """a an the this that these those some any each every either neither no none all both such
    another other others same own much many more most less least few several enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves one ones
    who whom whose which what whatever whoever when whenever where wherever why how
    someone somebody something anyone anybody anything everyone everybody everything nobody nothing
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought ca wo
    not nt n't don doesn didn isn wasn aren weren won wouldn couldn shouldn haven hasn hadn
    dont doesnt didnt isnt wasnt cant wont im ive 's 'm 're 've 'll 'd s t m d re ve ll
    and or but nor so yet if then than because although though while whereas whether unless since
    as until till of in on at to for from by with without within into onto upon out off up down
    over under about above below across after against along among around before behind beside
    besides between beyond despite during except near per through throughout toward towards via
    there here now also too very really quite rather just only even still already again ever never
    always often sometimes perhaps maybe however therefore thus hence else otherwise instead
    anyway indeed actually almost etc yes oh ok okay please""".split()  # noqa: SIM905
)
