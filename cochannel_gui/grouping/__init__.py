"""Sequential grouping: talker clustering, the objective and the genetic search."""
