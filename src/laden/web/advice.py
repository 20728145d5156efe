"""How to give, on the page, each argument that an error asks for."""

ADVICE = {
    "among": "Tick fewer of them.",
    "rules": "Pick the game, and add the files again.",
    "options": "Add one of the files first, and set that ruling under Table.",
    "catalogues": "An equipment list can be added under Table.",
    "columns": "Or pick that column's role.",
    "weights": "Pick whether the weights are for each thing or for the row.",
    "export": "Download it as a party file first.",
}
