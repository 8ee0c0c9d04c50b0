"""Classes of English words whose meaning the grammar cannot tell. Nouns and verbs are kept as stems."""

import re

from robotmem.text.terms import stem


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def forms(words: str) -> frozenset[str]:
    return frozenset(words.split())


def classes(**members: str) -> dict[str, str]:
    """Maps each word to the name of its class."""
    return {word: name for name, words in members.items() for word in words.split()}


def either(alternatives: str) -> str:
    """A regular expression for any of several, which are separated by semicolons."""
    return f"(?:{'|'.join(' '.join(one.split()) for one in alternatives.split(';'))})"


def pattern(alternatives: str) -> re.Pattern[str]:
    """Matches any of the alternatives as whole words."""
    return re.compile(rf"\b{either(alternatives)}(?!\w)", re.I)


# People and animals

PARTNERS = stems("wife husband partner girlfriend boyfriend fiance fiancee fiancé fiancée spouse hubby gf bf")
HOUSEHOLD = PARTNERS | stems(
    """sister brother sibling son daughter child baby twin stepsister stepbrother grandson granddaughter grandchild
    grandkid grandchildren"""
)
FAMILY = HOUSEHOLD | stems(
    """mother father parent stepmother stepfather stepmum stepmom stepdad grandmother grandfather grandparent gran nan
    aunt auntie aunty uncle cousin niece nephew godmother godfather mother-in-law father-in-law sister-in-law
    brother-in-law"""
)
CLINICIANS = stems("doctor dentist nurse vet optician therapist pediatrician paediatrician physio surgeon gp")
ACQUAINTANCES = CLINICIANS | stems(
    """friend bestie buddy pal mate classmate roommate flatmate housemate teammate colleague coworker co-worker neighbor
    teacher tutor coach boss manager babysitter nanny carer landlord principal headteacher ex"""
)
PETS = stems(
    """pet dog puppy pup cat kitten kitty rabbit bunny hamster gerbil pig mouse rat ferret chinchilla fish goldfish bird
    parrot budgie canary cockatiel horse pony turtle tortoise lizard gecko iguana snake frog chicken hen duck goat
    labrador lab poodle beagle terrier spaniel pug husky retriever collie bulldog"""
)
ALSO_FOOD = stems("chicken fish duck pig goat")
RELATIONS = FAMILY | ACQUAINTANCES | PETS
TITLES = stems("mother father grandmother grandfather gran nan aunt auntie aunty uncle mr mrs ms dr professor")
# A person has one of each at a time, so a new name replaces the old.
SOLE_RELATIONS = PARTNERS | stems("mother father teacher boss bestie")
OCCUPATIONS = stems(
    """nurse doctor teacher student engineer chef cook baker farmer driver lawyer pilot vet mechanic plumber carpenter
    builder cleaner waiter waitress cashier clerk manager developer programmer designer architect accountant dentist
    pharmacist librarian professor lecturer scientist researcher firefighter officer soldier electrician barber
    hairdresser receptionist secretary journalist consultant analyst assistant technician therapist surgeon midwife
    paramedic barista bartender salesman worker postman nanny banker janitor"""
)
MAKE_BELIEVE = stems(
    """pirate princess prince king queen knight wizard witch fairy mermaid dragon unicorn dinosaur monster ghost zombie
    vampire alien robot superhero ninja batman superman spiderman spider-man elf lion tiger shark bear monkey banana
    potato"""
)

# Verbs

SAYING = stems(
    """say tell ask shout yell scream whisper sing write read text claim reply go joke insist announce quote type repeat
    spell translate"""
)
BELIEVING = stems(
    "think guess suppose reckon believe know mean realise realize admit confess discover learn find notice swear"
)
IMAGINING = stems("pretend imagine wish dream hope wonder bet doubt fantasize")
CLAUSE_TAKERS = (
    (SAYING - {"go"})
    | BELIEVING
    | IMAGINING
    | stems("go remember forget hear feel assume note promise remind mention expect seem worry decide")
)
LIKING = stems("like love enjoy adore prefer fancy hate dislike detest loathe despise")
DISLIKING = stems("hate dislike detest loathe despise")
# These tell of the conversation or of the speaker's present thoughts, and not of their life.
OF_THE_MOMENT = stems(
    """think guess suppose reckon know mean see hear understand agree disagree forget remember wonder hope wish bet
    doubt swear promise appreciate thank apologize apologise mind care say tell ask talk chat kid joke wait need want
    feel seem look sound smell check test decide figure imagine insist admit accept suggest recommend beg assure expect
    notice realize realise mention repeat refuse win lose give try let believe relate help find sneeze yawn burp blame
    last"""
)
# In the progressive, these go on for weeks.
LONG_RUNNING = stems(
    """learn study live train save practise practice grow expect date teach raise attend major recover volunteer rent
    renovate pursue struggle suffer move retire divorce homeschool collect coach serve develop diet intern plan"""
)
# In the past, these leave something true for good.
LIFE_CHANGES = stems(
    """move switch change transfer relocate marry divorce graduate retire adopt become join quit die inherit hire
    promote diagnose emigrate immigrate enrol enroll study major grow live work serve teach attend raise name born
    rescue engage"""
)
ACQUIRING = stems("get buy purchase start begin found win lose leave stop sell receive land earn own have finish")
ENDING = stems("quit stop leave sell")
SAME_IN_THE_PAST = forms("hurt hit cut put quit let set shut cost read")

# Adjectives

ING_ADJECTIVES = forms(
    """amazing annoying boring interesting exciting disgusting outgoing caring charming willing hardworking easygoing
    relaxing terrifying frightening confusing loving king"""
)
PASSING_STATES = forms(
    """tired sleepy exhausted awake asleep hungry starving peckish thirsty full cold hot warm freezing boiling chilly
    wet dry sweaty dirty muddy itchy dizzy sore sick ill unwell poorly queasy nauseous drunk tipsy busy free late early
    ready done finished back here there home away up out off down in on over alone lost stuck sure certain unsure sorry
    fine good great well ok okay alright better worse bad right wrong serious curious confused comfortable comfy cosy
    cozy glad able about almost close next first last gone dead broke quiet loud open closed empty low flat available
    aware fantastic delirious frantic speechless cute adorable wonderful awesome terrible awful cool nice so-so beat
    online offline outside inside upstairs downstairs due set safe new"""
)
TRAITS = forms(
    """tall short fat thin skinny slim chubby overweight small big little young old bald blind deaf blond blonde ginger
    black white strong fit fast slow clumsy shy friendly kind funny silly smart clever lazy messy tidy neat picky fussy
    stubborn honest sporty nerdy geeky healthy rich poor wealthy single straight gay bi trans queer lesbian vegan veggie
    homeless jobless adult teen jewish muslim hindu sikh catholic mormon irish scottish welsh english british polish
    spanish french dutch german greek american mexican african half lactose sober petite
    brunette colorblind colourblind mute frugal thrifty quirky artsy crafty outdoorsy curvy lanky stocky muscular"""
)
LASTING_PARTICIPLES = forms(
    """married divorced widowed engaged retired adopted employed unemployed self-employed left-handed right-handed born
    called named talented gifted disabled homeschooled diagnosed obsessed addicted interested fascinated separated
    raised based enrolled trained qualified certified licensed introverted extroverted organized organised tattooed
    allowed grounded bullied promoted hired fired accepted involved related known made painted"""
)
VERDICTS = forms(
    """disgusting gross yucky yummy delicious boring best worst greatest favourite favorite awesome amazing great fun
    cool cute relaxing tasty nasty overrated horrible terrible awful scary"""
)
AILING = forms("sore runny blocked stuffy splitting")
_PLEASANT = forms(
    """happy proud excited thrilled delighted relieved grateful thankful hopeful confident calm peaceful cheerful joyful
    overjoyed ecstatic pleased content inspired loved stoked pumped brave amazed lucky blessed"""
)
_UNPLEASANT = forms(
    """sad unhappy upset angry mad furious cross annoyed frustrated irritated worried anxious nervous scared afraid
    frightened terrified lonely jealous embarrassed ashamed guilty disappointed heartbroken devastated miserable
    stressed overwhelmed hurt homesick hopeless depressed gutted bummed grumpy humiliated rejected ignored stupid dumb
    ugly useless worthless bored shocked"""
)
FEELINGS = dict.fromkeys(_PLEASANT, 1) | dict.fromkeys(_UNPLEASANT, -1)
FEARS = forms("scared afraid frightened terrified")
COLOURS = stems("red orange yellow green blue purple pink brown black white gray silver gold blond blonde")

# Nouns

CALENDAR = forms(
    """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays
    sundays january february march april june july august september october november december christmas halloween"""
)
TIME_NOUNS = stems(
    "day night morning afternoon evening week weekend month year term semester spring summer autumn fall winter time"
) | stems(" ".join(CALENDAR))
# One is "in" or "on" these for months, unlike a kitchen or a bus.
MEMBERSHIPS = stems(
    """grade year class college university uni kindergarten preschool nursery band choir orchestra club team squad army
    navy military force scouts brownies cubs league society committee council union diet medication therapy wheelchair
    relationship love sales marketing finance business construction retail industry twenties thirties forties fifties
    sixties seventies eighties"""
)
EVENTS = stems(
    """test exam quiz recital concert match game race tournament competition party appointment interview meeting trip
    holiday vacation wedding funeral operation surgery audition performance show play presentation sleepover camp flight
    deadline checkup lesson practice final graduation date visit playdate ceremony marathon rehearsal"""
)
ANNIVERSARIES = stems("birthday anniversary")
BELONGINGS = stems(
    """job career house home flat apartment farm car truck jeep motorcycle motorbike bike boat guitar piano violin
    degree business shop restaurant school glasses braces lesson promotion tattoo"""
)
# Having, losing or getting one of these says nothing about next week.
TRIFLES = stems(
    """question idea clue problem thing stuff point feeling thought headache stomachache tummyache cold hiccup itch
    cramp minute second moment time answer joke story secret surprise news confession suggestion request favor favour
    look nap break rest shower bath snack drink breakfast lunch dinner supper tea bed sleep toilet bathroom loo fun
    blast day night morning evening weekend week one lot bit mess idiot fool homework nothing something anything
    everything word message call chance choice"""
)
FLEETING_SUBJECTS = stems(
    """head tummy stomach belly foot leg arm hand nose throat ear back tooth finger toe brain mind battery phone tea
    coffee dinner lunch breakfast food day morning night turn bad point question guess answer mistake pleasure internet
    wifi connection alarm timer sock shoe lace ride bus taxi apology goodness god heart"""
)
