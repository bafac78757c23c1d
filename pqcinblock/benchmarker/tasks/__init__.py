"""What a worker can be asked to do. Each module has `perform(request, beat)`, which returns JSON.

`beat` tells the parent that the task has not hung. Only the task that is asked for is imported.
"""
