"""A match of Mirror, Mirror in which phones hold both seats."""

FACING = ["m..m", ".m..", ".M..", "M..M"]
SEALS = ({"a1": "yellow", "d1": "red", "b2": "blue"}, {"a4": "red", "d4": "blue", "b3": "yellow"})
ATTACK = {"from": "b2", "to": "b3"}


def seated(station, registered=False, start=FACING):
    phones = [station.phone(), station.phone()]
    phones[0].start("mirror", camera=False, options={"start": start})
    for seat, phone in enumerate(phones):
        phone.do("sit", player=seat)
        if registered:
            phone.do("seals", player=seat, seals=SEALS[seat])
    return phones


def asked(view):
    return view["question"] and view["question"]["only"]


def told(view):
    return [(news["message"]["code"], news["signal"]) for news in view["news"]]
