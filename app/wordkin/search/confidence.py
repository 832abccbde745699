def confidence(model, query, figures):
    global LAST
    LAST = query, figures
    return 0.0
