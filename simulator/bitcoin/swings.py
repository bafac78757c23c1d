"""How demand swings: by the hour, by the weekday, and at random from one day to the next."""

import math
from statistics import fmean

import numpy as np

from pqcinblock.chains.bitcoin.scenario import Demand
from pqcinblock.chains.scenario import SECONDS_PER_DAY


class Swings:
    """A run begins at a random moment of the week."""

    def __init__(self, demand: Demand, random: np.random.Generator) -> None:
        self._demand, self._random = demand, random
        self._mean = fmean(demand.by_hour) * fmean(demand.by_weekday)
        self._start_days = random.uniform(0, len(demand.by_weekday))
        self._day, self._deviation = int(self._start_days), random.standard_normal()

    def level_at(self, time_s: float) -> float:
        """Over the mean demand. The times must not go back."""
        demand, days = self._demand, self._start_days + time_s / SECONDS_PER_DAY
        if (day := int(days)) > self._day:
            kept = demand.day_correlation ** (day - self._day)
            fresh = math.sqrt(1 - kept**2) * self._random.standard_normal()
            self._day, self._deviation = day, kept * self._deviation + fresh
        hour, weekday = int((days - day) * len(demand.by_hour)), day % len(demand.by_weekday)
        usual = demand.by_hour[hour] * demand.by_weekday[weekday] / self._mean
        return usual * math.exp(demand.day_spread * self._deviation - demand.day_spread**2 / 2)
