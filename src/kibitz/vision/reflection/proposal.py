def propose(photo, known):
    return {}
