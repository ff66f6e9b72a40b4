#include "Engine/Core/UUID.h"

#include <random>

namespace Engine {

UUID::UUID()
{
	thread_local std::mt19937_64 generator = [] {
		std::random_device entropy;
		std::seed_seq seed{entropy(), entropy(), entropy(), entropy()};
		return std::mt19937_64(seed);
	}();
	m_Value = std::uniform_int_distribution<uint64_t>(1)(generator);
}

}
