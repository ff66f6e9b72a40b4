#include "Engine/World/Fields/Fields.h"

#include "Engine/Core/Error.h"

#include <algorithm>

namespace Engine {

void Fields::operator()(FieldName name, Transform& transform)
{
	Group(name, [&](Fields& members) {
		members({"translation", "Position"}, transform.Translation);
		members({"rotation", "Radians"}, transform.Rotation);
		members({"scale", "Scale"}, transform.Scale);
	});
}

void Fields::VisitList(FieldName, const Items& items)
{
	for (size_t i = 0; i < items.Count; i++)
		items.ListItem(i, *this);
}

size_t Fields::ChooseIndex(FieldName name, size_t index, std::span<const char* const> names)
{
	if (index >= names.size())
		RefuseToSave(fmt::format("its {} is {}, which is none of its named values", name.Key, index));
	const char* const before = names[index < names.size() ? index : 0];
	std::string text = before;
	Choice(name, text, [names] { return std::vector<std::string>(names.begin(), names.end()); });
	if (text == before)
		return index;
	const auto chosen = std::find(names.begin(), names.end(), text);
	if (chosen == names.end())
		throw Error("\"{}\" must be {} or {}, not '{}'", name.Key, fmt::join(names.first(names.size() - 1), ", "),
		            names.back(), text);
	return size_t(chosen - names.begin());
}

}
