#pragma once

#include "Engine/World/Fields/Fields.h"

#include <variant>

// Fields' values, held apart from what they are fields of. Undo, prefabs and scripts compare and merge them.
namespace Engine {

struct FieldValue;
using FieldValues = std::vector<FieldValue>;

/// One field. A group holds std::monostate and a list holds its length; their members are the children.
struct FieldValue
{
	bool operator==(const FieldValue& other) const
	{
		return Key == other.Key && Value == other.Value && Children == other.Children;
	}

	std::string Key;
	std::variant<std::monostate, size_t, bool, int, glm::vec4, std::string, Entity, Ref<void>> Value;
	FieldValues Children;
};

/// Null if there is none.
const FieldValue* FindField(const FieldValues& values, std::string_view key);

FieldValues CaptureFields(const FieldList& list);
/// Fields that are not among the values are left alone.
void ApplyFields(const FieldList& list, const FieldValues& values);
/// Those of `after` that differ. A group has only its changed members, and a list is changed as a whole.
FieldValues FindChanges(const FieldValues& before, const FieldValues& after);

/// `own` with the same changes made to it, down to the single numbers of a vector and the items of a list.
FieldValues CarryChanges(const FieldValues& before, const FieldValues& after, const FieldValues& own);

/// Replaces the value of each Entity field.
void RedirectReferences(const FieldList& list, const std::function<Entity(Entity)>& redirect);
void RedirectReferences(FieldValues& values, const std::function<Entity(Entity)>& redirect);

}
