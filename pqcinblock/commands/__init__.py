"""The commands, one in each module. The command line and the API are both made from them."""
