"""How each kind of chart is painted. Only these modules import Matplotlib."""
