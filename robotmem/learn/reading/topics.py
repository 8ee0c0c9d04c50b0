"""The category of a memory, from the words in it."""

from collections import Counter

from robotmem.learn import vocabulary as known
from robotmem.learn.grammar.words import Words

_TOPICS = {
    "health": known.CLINICIANS
    | known.stems(
        """allergic allergy asthma inhaler medicine medication pill hospital ill sick injury sprain hurt pain surgery
        operation diabetes therapy diagnose cancer flu fever glasses braces tooth wrist ankle knee diet intolerant
        sleep"""
    ),
    "pets": known.PETS - known.stems("chicken fish lab duck"),
    "school": known.stems(
        """school teacher class lesson homework exam test grade study college university maths math science spelling
        student classmate degree graduate kindergarten"""
    ),
    "work": known.OCCUPATIONS - {"student"}
    | known.stems("work job boss office shift career colleague business company interview salary retire client"),
    "family": known.FAMILY | known.stems("family marry wedding divorce"),
    "friends": known.stems("friend bestie buddy pal mate neighbor crush party sleepover playdate"),
    "food": known.stems(
        """eat food cook bake lunch dinner breakfast snack drink pizza pasta cake chocolate cheese fruit vegetable meat
        vegetarian vegan restaurant recipe coffee tea soup sweet spicy cream"""
    ),
    "sport": known.stems(
        """sport football soccer basketball baseball tennis swim run gym yoga hike bike cycle skate ski surf climb team
        match race karate gymnastics rugby cricket golf workout exercise marathon"""
    ),
    "arts": known.stems(
        """music song sing choir band piano guitar violin drum flute concert recital dance ballet paint draw art pottery
        write poem read book novel film movie show theatre theater photo"""
    ),
    "hobbies": known.stems(
        "hobby game play lego puzzle jigsaw chess collect garden knit sew craft toy build plant fishing"
    ),
    "travel": known.stems("travel trip holiday vacation visit flight fly camp beach abroad hotel tour"),
    "home": known.stems("live home house flat apartment room bedroom move town city village"),
}
_BY_SLOT = {
    "name": "identity",
    "age": "identity",
    "the birthday": "identity",
    "origin": "identity",
    "home": "home",
    "region": "home",
    "dwelling": "home",
    "school": "school",
    "grade": "school",
    "job": "work",
    "employer": "work",
    "allergy": "health",
    "like": "preference",
    "fear": "preference",
}
GENERAL = "general"
DESCRIPTIONS = {
    "health": "health, illness, injuries and doctors",
    "pets": "pets and animals",
    "school": "school, lessons and learning",
    "work": "jobs, careers and the office",
    "family": "family and relatives",
    "friends": "friends and social life",
    "food": "food, cooking and eating",
    "sport": "sports and exercise",
    "arts": "music, art, books and films",
    "hobbies": "hobbies, games, crafts and gardening",
    "travel": "travel, trips and outings",
    "home": "houses, furniture and chores",
}
"""For the embedder, which places the memories that the word lists do not."""
_IMPORTANCE = {
    "health": 0.8,
    "identity": 0.8,
    "family": 0.7,
    "home": 0.7,
    "school": 0.6,
    "work": 0.6,
    "pets": 0.6,
    "preference": 0.6,
    GENERAL: 0.4,
}


def importance_of(category: str) -> float:
    return _IMPORTANCE.get(category, 0.5)


def category_of(words: Words, slot: str = "") -> str:
    if slot in _BY_SLOT or slot.startswith("the favorit"):
        return _BY_SLOT.get(slot, "preference")
    said = {word.stem for word in words if not word.is_name}
    votes = Counter({topic: len(said & stems) for topic, stems in _TOPICS.items()})
    topic, count = votes.most_common(1)[0]
    return topic if count else GENERAL
