#include "Engine/Scene/SceneFormat.h"

#include "Engine/Core/Error.h"
#include "Engine/Core/JsonText.h"

namespace Engine::SceneFormat {

void CheckLimits(std::string_view text)
{
	constexpr int entityDepth = 3; // The file, its list, an entity.
	struct
	{
		size_t Objects = 0, Values = 0;
	} outside, inside, *counts = &outside;
	size_t entities = 0;
	int depth = 0;
	const auto check = [&](size_t count, size_t limit, const char* problem) {
		if (count > limit) [[unlikely]]
			throw Error("{} {}", counts == &inside ? fmt::format("entity {}", entities) : "it",
			            fmt::format(fmt::runtime(problem), limit));
	};

	ForEachJsonMark(text, [&](char mark) {
		switch (mark)
		{
		case ',': check(++counts->Values, MaxValues, "has more than {} values"); break;
		case '{':
			if (depth + 1 == entityDepth)
			{
				check(++entities, MaxEntities, "has more than {} entities");
				counts = &(inside = {});
			}
			check(++counts->Objects, MaxObjects, "has more than {} objects");
			[[fallthrough]];
		case '[': check(size_t(++depth), MaxNesting, "nests more than {} deep"); break;
		default:
			depth = std::max(depth - 1, 0);
			if (depth < entityDepth)
				counts = &outside;
		}
	});
}

}
