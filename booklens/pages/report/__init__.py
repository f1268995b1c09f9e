"""The report on one book. Each section is a module of figures, with its template beside it."""
