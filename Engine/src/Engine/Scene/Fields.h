#pragma once

#include "Engine/Scene/Scene.h"

#include <functional>

namespace Engine {

/// Is shown each field of a component. One list of fields gives a component its editor, its saving and its loading.
class Fields
{
public:
	/// The ends of a number's slider. Code and files may go past them.
	struct Range
	{
		float Min, Max;
		/// For a range that spans powers of ten.
		bool Logarithmic = false;
	};

	virtual ~Fields() = default;

	virtual void operator()(std::string_view name, bool& value) = 0;
	virtual void operator()(std::string_view name, int& value, std::optional<Range> range = {}) = 0;
	virtual void operator()(std::string_view name, std::string& value) = 0;
	virtual void operator()(std::string_view name, Ref<Texture2D>& texture) = 0;
	virtual void operator()(std::string_view name, Ref<Shader>& shader) = 0;
	virtual void operator()(std::string_view name, Ref<Font>& font) = 0;
	/// One from the MeshLibrary or from a Model.
	virtual void operator()(std::string_view name, Ref<VertexArray>& mesh);
	/// Text of several lines.
	virtual void Paragraph(std::string_view name, std::string& value) { (*this)(name, value); }
	void operator()(std::string_view name, float& value, std::optional<Range> range = {})
	{
		Floats(name, {&value, 1}, false, range);
	}
	template<glm::length_t L>
	void operator()(std::string_view name, glm::vec<L, float>& value)
	{
		Floats(name, {&value.x, L}, false, {});
	}
	template<glm::length_t L>
	void Color(std::string_view name, glm::vec<L, float>& value)
	{
		Floats(name, {&value.x, L}, true, {});
	}
	/// Text that the inspector picks from a list.
	virtual void Choice(std::string_view name, std::string& value, const std::function<std::vector<std::string>()>&)
	{
		(*this)(name, value);
	}
	/// An enumeration that counts from 0, by the names of its values.
	template<typename Enum, size_t Count>
	void Choice(std::string_view name, Enum& value, const std::array<const char*, Count>& names)
	{
		value = Enum(ChooseIndex(name, size_t(value), names));
	}
	/// Whether the values are going into a file.
	virtual bool IsSaving() const { return false; }

protected:
	virtual void Floats(std::string_view name, std::span<float> values, bool isColor, std::optional<Range> range) = 0;

private:
	size_t ChooseIndex(std::string_view name, size_t index, std::span<const char* const> names);
};

/// A registered type of component, as the inspector and the files see it.
struct ComponentInfo
{
	std::string Name;
	ComponentType Type;
	std::function<Ref<void>()> MakeDefault;
	std::function<void(void*, Fields&)> ListFields;
};

std::vector<ComponentInfo> DescribeLightingComponents();
/// The engine's own, then the app's.
const std::vector<ComponentInfo>& GetRegisteredComponents();
void RegisterComponent(ComponentInfo info);

template<typename T>
ComponentInfo DescribeComponent(std::string name, std::function<void(T&, Fields&)> listFields)
{
	static_assert(std::is_copy_constructible_v<T>, "Undo needs to copy a component that the inspector edits");
	return {
	    std::move(name), GetComponentType<T>(), [] { return CreateRef<T>(); },
	    [list = std::move(listFields)](void* component, Fields& fields) { list(*static_cast<T*>(component), fields); }};
}

/// Makes one of your component types editable and savable. Only what `listFields` lists is saved.
template<typename T>
void RegisterComponent(std::string name, std::function<void(T&, Fields&)> listFields)
{
	RegisterComponent(DescribeComponent<T>(std::move(name), std::move(listFields)));
}

/// What a file had that this app does not know, kept to be saved again: by component, its other fields as JSON members.
struct UnknownData
{
	std::map<std::string, std::vector<std::string>> Members;
};

}
