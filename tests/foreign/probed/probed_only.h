// Nothing includes this; `main.cl` only asks whether it is here.
