// The installation that a relay belongs to. `aislinn --cluster-explorer` writes the file that defines these.
#ifndef AISLINN_RELAY_PLACES_H
#define AISLINN_RELAY_PLACES_H

extern const char places_explorer[];
extern const char places_python[];
extern const char places_command_line[]; // Python code that runs aislinn

#endif
