#include "Engine/World/Fields/FieldValues.h"

#include <algorithm>

namespace Engine {

namespace {

class FieldCapturer final : public Fields
{
public:
	FieldValues Values;

private:
	template<typename T>
	void Add(FieldName name, T value, FieldValues children = {})
	{
		Values.push_back({std::string(name.Key), std::move(value), std::move(children)});
	}

	void VisitBool(FieldName name, bool& value) override { Add(name, value); }
	void VisitInt(FieldName name, int& value, std::optional<Range>) override { Add(name, value); }
	void VisitText(FieldName name, std::string& value, bool, const ListOptions*) override { Add(name, value); }
	void VisitEntity(FieldName name, Entity& entity) override { Add(name, entity); }
	void VisitAsset(FieldName name, Ref<void>& asset, const AssetKind&) override { Add(name, asset); }
	void VisitGroup(FieldName name, const FieldList& list) override
	{
		Add(name, std::monostate(), CaptureFields(list));
	}

	void VisitFloats(FieldName name, std::span<float> values, bool, std::optional<Range>) override
	{
		glm::vec4 padded(0.0f);
		std::ranges::copy(values, &padded.x);
		Add(name, padded);
	}

	void VisitList(FieldName name, const Items& items) override
	{
		FieldCapturer inner;
		inner.Fields::VisitList(name, items);
		Add(name, items.Count, std::move(inner.Values));
	}
};

class FieldApplier final : public Fields
{
public:
	explicit FieldApplier(std::span<const FieldValue> values) : m_Values(values) {}

private:
	/// Null unless there is a value of that name and type.
	template<typename T>
	const FieldValue* Find(FieldName name) const
	{
		const auto found = std::ranges::find(m_Values, name.Key, &FieldValue::Key);
		return found != m_Values.end() && std::holds_alternative<T>(found->Value) ? &*found : nullptr;
	}

	template<typename T>
	void Set(FieldName name, T& value) const
	{
		if (const FieldValue* found = Find<T>(name))
			value = std::get<T>(found->Value);
	}

	void VisitBool(FieldName name, bool& value) override { Set(name, value); }
	void VisitInt(FieldName name, int& value, std::optional<Range>) override { Set(name, value); }
	void VisitText(FieldName name, std::string& value, bool, const ListOptions*) override { Set(name, value); }
	void VisitEntity(FieldName name, Entity& entity) override { Set(name, entity); }
	void VisitAsset(FieldName name, Ref<void>& asset, const AssetKind&) override { Set(name, asset); }

	void VisitFloats(FieldName name, std::span<float> values, bool, std::optional<Range>) override
	{
		if (const FieldValue* found = Find<glm::vec4>(name))
			std::copy_n(&std::get<glm::vec4>(found->Value).x, values.size(), values.begin());
	}

	void VisitGroup(FieldName name, const FieldList& list) override
	{
		if (const FieldValue* found = Find<std::monostate>(name))
			ApplyFields(list, found->Children);
	}

	void VisitList(FieldName name, const Items& items) override
	{
		const FieldValue* found = Find<size_t>(name);
		if (!found)
			return;
		items.Resize(found->Children.size());
		for (size_t i = 0; i < found->Children.size(); i++)
		{
			FieldApplier item({&found->Children[i], 1});
			items.ListItem(i, item);
		}
	}

	std::span<const FieldValue> m_Values;
};

class ReferenceRedirector final : public Fields
{
public:
	explicit ReferenceRedirector(const std::function<Entity(Entity)>& redirect) : m_Redirect(redirect) {}

private:
	void VisitEntity(FieldName, Entity& entity) override { entity = m_Redirect(entity); }

	const std::function<Entity(Entity)>& m_Redirect;
};

}

const FieldValue* FindField(const FieldValues& values, std::string_view key)
{
	const auto found = std::ranges::find(values, key, &FieldValue::Key);
	return found == values.end() ? nullptr : &*found;
}

FieldValues CaptureFields(const FieldList& list)
{
	FieldCapturer capturer;
	list(capturer);
	return std::move(capturer.Values);
}

void ApplyFields(const FieldList& list, const FieldValues& values)
{
	FieldApplier applier(values);
	list(applier);
}

FieldValues FindChanges(const FieldValues& before, const FieldValues& after)
{
	FieldValues changes;
	for (const FieldValue& value : after)
	{
		const FieldValue* old = FindField(before, value.Key);
		if (old && *old == value)
			continue;
		FieldValue& change = changes.emplace_back(value);
		if (old && std::holds_alternative<std::monostate>(value.Value))
			change.Children = FindChanges(old->Children, value.Children);
	}
	return changes;
}

static FieldValue Carry(const FieldValue& before, const FieldValue& after, FieldValue own);

static void CarryItems(const FieldValues& before, const FieldValues& after, FieldValues& own)
{
	if (before.size() == after.size())
	{
		for (size_t i = 0; i < std::min(own.size(), after.size()); i++)
			own[i] = Carry(before[i], after[i], own[i]);
		return;
	}
	// Items came or went between an unchanged start and an unchanged end.
	const auto [oldFirst, newFirst] = std::ranges::mismatch(before, after);
	const auto [oldLast, newLast] = std::mismatch(before.rbegin(), std::reverse_iterator(oldFirst), after.rbegin(),
	                                              std::reverse_iterator(newFirst));
	const auto inOwn = [&](auto place) { return own.begin() + std::min(place - before.begin(), std::ssize(own)); };
	own.insert(own.erase(inOwn(oldFirst), inOwn(oldLast.base())), newFirst, newLast.base());
}

static FieldValue Carry(const FieldValue& before, const FieldValue& after, FieldValue own)
{
	if (before == after)
		return own;
	if (before.Value.index() != after.Value.index() || own.Value.index() != after.Value.index())
		return after;
	if (auto* numbers = std::get_if<glm::vec4>(&own.Value))
		*numbers = glm::mix(*numbers, std::get<glm::vec4>(after.Value),
		                    glm::notEqual(std::get<glm::vec4>(before.Value), std::get<glm::vec4>(after.Value)));
	else if (std::holds_alternative<std::monostate>(own.Value))
		own.Children = CarryChanges(before.Children, after.Children, own.Children);
	else if (std::holds_alternative<size_t>(own.Value))
		CarryItems(before.Children, after.Children, own.Children);
	else
		return after;
	return own;
}

FieldValues CarryChanges(const FieldValues& before, const FieldValues& after, const FieldValues& own)
{
	FieldValues carried;
	for (const FieldValue& value : after)
	{
		const FieldValue *old = FindField(before, value.Key), *mine = FindField(own, value.Key);
		carried.push_back(old && mine ? Carry(*old, value, *mine) : value);
	}
	return carried;
}

void RedirectReferences(const FieldList& list, const std::function<Entity(Entity)>& redirect)
{
	ReferenceRedirector redirector(redirect);
	list(redirector);
}

void RedirectReferences(FieldValues& values, const std::function<Entity(Entity)>& redirect)
{
	for (FieldValue& value : values)
	{
		if (auto* entity = std::get_if<Entity>(&value.Value))
			*entity = redirect(*entity);
		RedirectReferences(value.Children, redirect);
	}
}

}
