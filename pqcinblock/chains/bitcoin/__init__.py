"""Bitcoin's transactions, their weight, and the designs that would carry another scheme."""
