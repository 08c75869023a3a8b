"""Model-written texts for the tests, and helpers to read a result."""

import itertools
import random
from datetime import date, timedelta

import numpy as np

SUBJECTS = {
    "delivery": (
        ["The delivery", "My parcel", "The package", "The courier", "My shipment"],
        ["was late", "arrived a week late", "never arrived", "was delayed twice", "came too late"],
    ),
    "refund": (
        ["My refund", "The refund", "The money back", "Our reimbursement", "The repayment"],
        ["was refused", "was never paid", "is still owed", "was only partial", "was denied"],
    ),
    "battery": (
        ["The battery", "Its battery", "The battery charge", "Battery life", "The new battery"],
        ["drains fast", "dies by noon", "runs flat", "lasts two hours", "will not charge"],
    ),
    "staff": (
        ["The staff", "The manager", "Your employees", "The assistant", "The cashier"],
        ["seemed rude", "acted impolitely", "ignored me", "sounded unfriendly", "shouted at us"],
    ),
}
ENDINGS = [".", " again.", " this time.", ", sadly."]

UNRELATED = [
    "The volcano erupted overnight.",
    "My daughter plays the cello.",
    "Inflation slowed in March.",
    "Penguins huddle for warmth.",
    "The striker missed a penalty.",
    "Knead the dough for ten minutes.",
    "The compiler reported a syntax error.",
    "Parliament passed the housing bill.",
    "Monet painted water lilies.",
    "I have a sore tooth.",
    "Jupiter has many moons.",
    "The lawnmower needs petrol.",
]


def complaints(count, seed=0):
    """Return distinct complaints on four subjects, and the subject of each."""
    rows = [
        (f"{start} {middle}{end}", subject)
        for subject, (starts, middles) in SUBJECTS.items()
        for start, middle, end in itertools.product(starts, middles, ENDINGS)
    ]
    texts, subjects = zip(*random.Random(seed).sample(rows, count), strict=True)
    return list(texts), list(subjects)


def names_of(result, row):
    """Return the names of a row's themes as one lower-case string."""
    return " | ".join(t.name for t in result.themes if t.id in result.labels[row]).lower()


def assert_same_coding(result, other, rows=slice(None)):
    """Assert that `other` codes its rows exactly as `result` codes `rows`."""
    rows = np.arange(len(result.labels))[rows]
    assert np.array_equal(result.memberships.toarray()[rows], other.memberships.toarray())
    assert [result.labels[row] for row in rows] == list(other.labels)
    assert [result.evidence(row) for row in rows] == [other.evidence(n) for n in range(len(rows))]


def assert_valid(result, rows):
    """Assert what holds for every result."""
    table = result.memberships.toarray()
    assert table.shape == (rows, len(result.themes))
    assert len(result.labels) == len(result.status) == rows
    assert ((table >= 0) & (table <= 1)).all()
    ids = [theme.id for theme in result.themes]
    assert len({theme.name.casefold() for theme in result.themes}) == len(ids) == len(set(ids))
    for theme in result.themes:
        assert theme.name.strip() and (theme.examples or not theme.count)
        assert theme.count == sum(theme.id in labels for labels in result.labels)
    for row, labels in enumerate(result.labels):
        assert set(labels) == {ids[n] for n in np.flatnonzero(table[row] >= 0.4)}
        scores = [table[row, ids.index(id)] for id in labels]
        assert scores == sorted(scores, reverse=True)
        assert {item.theme for item in result.evidence(row)} == set(labels)
        for _, start, end, _ in result.evidence(row):
            assert 0 <= start < end <= len(result.texts[row])


TOPICS = {
    "football": [
        "The striker scored twice in the second half of the match.",
        "The goalkeeper saved a penalty in front of the home fans.",
        "The club signed a young midfielder for a record fee.",
        "The referee sent off a defender for a late tackle.",
        "The coach praised his team after they won the league.",
        "Supporters filled the stadium for the cup final.",
        "An injury keeps the captain out of the next football match.",
        "The team lost the derby and slipped down the league table.",
    ],
    "space": [
        "The rocket carried a satellite into a low orbit.",
        "Astronauts repaired the solar panels of the space station.",
        "The telescope found a planet that circles a distant star.",
        "A rover drilled into the rocks of Mars to look for water.",
        "The space agency delayed the launch of its lunar lander.",
        "The probe sent back pictures of the moons of Saturn.",
        "Astronomers watched a comet break up near the sun.",
        "The capsule splashed down after six months in orbit.",
    ],
    "baking": [
        "Knead the dough until it is smooth and let it rise.",
        "Bake the loaf in a hot oven for forty minutes.",
        "Cream the butter and sugar before you add the eggs.",
        "Sift the flour into the bowl and fold it into the batter.",
        "A sourdough starter gives the bread its tang.",
        "Cool the cake on a rack before you spread the icing.",
        "Roll the pastry thin and brush it with beaten egg.",
        "Fresh yeast makes the buns light and soft.",
    ],
}


def articles(count, seed=0):
    """Return short documents on three topics, and the topic of each."""
    rng, topics = random.Random(seed), [[*TOPICS][n % 3] for n in range(count)]
    return [" ".join(rng.sample(TOPICS[topic], 4)) for topic in topics], topics


GERMAN = [
    *("Das Frühstück war ausgezeichnet", "Sehr leckeres Frühstück mit frischen Brötchen"),
    *("Beim Frühstück fehlte der Kaffee", "Das Frühstück ist viel zu teuer"),
    *("Das Personal war sehr freundlich", "Unfreundliches Personal an der Rezeption"),
    *("Das Personal hat uns sofort geholfen", "Hilfsbereites und nettes Personal"),
    *("Der Parkplatz war immer besetzt", "Wir haben keinen Parkplatz gefunden"),
    *("Der Parkplatz kostet zwanzig Euro", "Großer Parkplatz direkt vor dem Haus"),
    "Das Frühstück war wirklich lecker, aber der Parkplatz war viel zu klein",
]
CHINESE = [
    *("早餐很好吃。", "早餐种类很丰富。", "早餐太贵了。", "酒店的早餐不新鲜。"),
    *("停车场太小了。", "停车费很贵。", "找不到停车位。", "停车非常方便。"),
]


def entangled(size=600, seed=0):
    """Return phrases that mix subjects of a restaurant with odd words, and their subjects."""
    nouns = {
        "staff": ["waiter", "waitress", "waiters"],
        "price": ["price", "cost", "prices"],
        "menu": ["menu", "menus"],
        "wine": ["wine", "wines"],
        "music": ["music", "songs"],
        "dessert": ["dessert", "desserts"],
    }
    sentences = [*UNRELATED, *itertools.chain(*TOPICS.values())]
    odd = sorted({word for text in sentences for word in text[:-1].split()[1:] if len(word) > 4})
    rng, rows = random.Random(seed), []
    for _ in range(size):
        subjects = rng.sample([*nouns], rng.choice([1, 2, 2]))
        words = [*(rng.choice(nouns[subject]) for subject in subjects), *rng.sample(odd, 3)]
        rng.shuffle(words)
        links = ["The", *rng.sample(["of the", "with the", "in the", "for the", "near the"], 4)]
        rows.append((" ".join(itertools.chain(*zip(links, words, strict=False))), subjects))
    return [text for text, _ in rows], [subjects for _, subjects in rows]


def cluttered(texts, template):
    """Put each text in a template, whose names, dates and numbers change from row to row."""
    rng, filled = random.Random(0), []
    for text in texts:
        day = date(2026, 1, 1) + timedelta(rng.randrange(365))
        first = rng.choice(["Ada", "Ben", "Dina", "Eli", "Hana", "Ivo", "Noor", "Otto", "Tara"])
        values = {
            "name": f"{first} {rng.choice(['Stone', 'Ito', 'Novak', 'Okafor', 'Lund'])}",
            "first": first,
            "date": f"{day:%B} {day.day}, {day.year}",
            "iso": day.isoformat(),
            "number": rng.randrange(10_000, 99_999),
        }
        filled.append(template.format(answer=text, **values))
    return filled
