"""The formats of records, one in each module. `inputs.discovery` finds them.

A record is an object of JSON, or a row of a table or of Parquet. `recognises(record)` takes it as
a mapping; a table's header is tried as a record whose values are None. `read(record, place,
reader)` adds what it holds to the `BlockReader`.
"""
