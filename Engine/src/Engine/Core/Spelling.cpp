#include "Engine/Core/Spelling.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace Engine {

static size_t EditDistance(std::string_view a, std::string_view b)
{
	constexpr size_t longest = 100; // The work grows with the product of the lengths.
	a = a.substr(0, longest);
	b = b.substr(0, longest);
	std::vector<size_t> row(b.size() + 1);
	std::iota(row.begin(), row.end(), size_t(0));
	for (const unsigned char letter : a)
	{
		size_t diagonal = row[0]++;
		for (size_t j = 1; j < row.size(); j++)
		{
			const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
			const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
			diagonal = row[j];
			row[j] = best;
		}
	}
	return row.back();
}

std::string FindNearestName(std::string_view name, std::span<const std::string> candidates)
{
	const auto nearest = std::min_element(candidates.begin(), candidates.end(), [&](const auto& a, const auto& b) {
		return EditDistance(name, a) < EditDistance(name, b);
	});
	return nearest == candidates.end() ? std::string() : *nearest;
}

}
