#include "Engine/World/Internal/SceneFormat.h"

#include "Engine/Core/JsonText.h"
#include "Engine/World/SceneFile.h"

namespace Engine::SceneFormat {

std::vector<std::string_view> FindEntities(std::string_view text)
{
	constexpr int entityDepth = 3; // The file, its list, an entity.
	std::vector<std::string_view> entities;
	const char* start = nullptr;
	size_t valuesOutside = 0, valuesInside = 0;
	int depth = 0;
	const auto check = [&](size_t count, size_t limit, const char* problem) {
		if (count > limit) [[unlikely]]
			throw Error("{} {}", start ? fmt::format("entity {}", entities.size() + 1) : "it",
			            fmt::format(fmt::runtime(problem), limit));
	};

	ForEachJsonMark(text, [&](const char& mark) {
		if (mark == ',')
			check(++(start ? valuesInside : valuesOutside), MaxValues, "has more than {} values");
		else if (mark == '{' || mark == '[')
		{
			if (++depth == entityDepth && mark == '{')
			{
				check(entities.size() + 1, SceneFile::MostEntities, "has more than {} entities");
				start = &mark;
				valuesInside = 0;
			}
			else
				check(++(start ? valuesInside : valuesOutside), MaxValues, "has more than {} values");
			check(size_t(depth), MaxNesting, "nests more than {} deep");
		}
		else
		{
			if (depth == entityDepth && start)
				entities.emplace_back(std::exchange(start, nullptr), &mark + 1);
			depth = std::max(depth - 1, 0);
		}
	});
	return entities;
}

}
