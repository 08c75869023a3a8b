"""Common given names. Alone, one of these is a member of staff or a relative, and no subject."""

GIVEN_NAMES = frozenset(
    """aaron abby abdul adam adrian ahmed aisha alan albert alex alexander alice alicia alison
    amanda amber amelia amir amy ana andrea andrew andy angela anita ann anna anne annie anthony
    antonio arthur ashley barbara barry becky ben benjamin beth betty beverly bob bobby brandon
    brenda brian bruce bryan carl carla carlos carmen carol caroline carolyn catherine cathy charles
    charlie charlotte chen cheryl chloe chris christina christine christopher cindy claire clare
    colin craig cynthia dan dana daniel danielle danny darren dave david dawn dean debbie deborah
    denise dennis derek diana diane diego donna dorothy doug dylan eddie edward elaine elena
    elizabeth ellen ellie emily emma eric erica erin ethan eva fatima fiona frances frank fred gail
    gary gemma george gill gina gloria graham greg hannah harry hassan heather helen henry holly ian
    irene isabel jack jackie jacob jake james jamie jan jane janet janice jason javier jay jean jeff
    jen jennifer jenny jeremy jerry jess jessica jill jim jimmy jo joan joanna joanne joe john jon
    jonathan jose joseph josh joshua joyce juan judith judy julia julie justin karen kate katherine
    kathy katie kay keith kelly ken kevin kim kirsty kyle larry laura lauren lee leslie liam lily
    linda lisa liz lorraine louise lucy luis luke lynn maggie mandy marco margaret maria marie mario
    marta martha martin mary matt matthew maureen megan melanie melissa michael michelle miguel mike
    mohammed molly monica muhammad nancy natalie natasha nathan neil nick nicola nicole nina oliver
    olivia omar pam pamela pat patricia patrick paul paula pauline pedro pete peter phil philip
    priya rachel rahul raj ray rebecca richard rick rita rob robert roger ron rosa ross roy ruth
    ryan sally sam samantha samuel sandra sara sarah scott sean sharon sheila shirley simon sofia
    sophia sophie stacey steph stephanie stephen steve steven stuart sue susan suzanne tanya tara
    teresa terry thomas tim tina todd tom tommy tony tracey tracy trevor tyler valerie vanessa
    vicky victor vincent wayne wendy william yvonne zoe""".split()  # noqa: SIM905
)
