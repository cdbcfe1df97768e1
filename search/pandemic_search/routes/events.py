"""The events that routes play, under names that say what they do. No other file here names a card."""

from pandemic_data.model import moves as m

FreeFlight = m.Airlift
FreeStation = m.GovernmentGrant
ExtraActions = m.BorrowedTime
LendPawn = m.SpecialOrders
RecoverCard = m.ReexaminedResearch
# They spare the table infection cards. Played together, the one that skips the step must come last.
SPARING = (m.CommercialTravelBan(), m.OneQuietNight())
Reorder = m.REVEALING
SwapRole = m.NewAssignment
