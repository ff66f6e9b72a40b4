/// Takes the C library's place in a sanitized program. A driver that is unloaded would take its name with it, and
/// leaks.txt could not tell its leaks from the engine's.
extern "C" int dlclose(void*) // NOLINT(readability-identifier-naming)
{
	return 0;
}
