#pragma once

#include "Engine/Renderer/Geometry/VertexArray.h"

namespace Engine {

/// Finds the flat meshes whose order of drawing shows: those in one plane that do not all look alike. Drawing all else
/// by its look, in any order, takes fewer draws.
class FlatMeshes
{
public:
	struct Item
	{
		uint32_t Slot;
		int Axis;
		uint64_t Look;
		bool NeedsOrder = false;
	};

	/// Call it before each picture.
	void Clear();

	/// The axis along which a mesh has no thickness, or -1.
	int FindFlatAxis(const VertexArray& mesh)
	{
		Measured& known = m_Measured[reinterpret_cast<uintptr_t>(&mesh) / sizeof(VertexArray) % m_Measured.size()];
		if (known.Mesh != &mesh) [[unlikely]]
			known = Measure(mesh);
		return known.Axis;
	}

	/// Sets each item's NeedsOrder. `getPlane(item)` is not called if all look alike.
	template<typename GetPlane>
	void FindTies(const GetPlane& getPlane)
	{
		if (std::ranges::all_of(Items, [&](const Item& item) { return item.Look == Items[0].Look; }))
			return;
		m_Planes.clear();
		for (uint32_t i = 0; i < Items.size(); i++)
			m_Planes.emplace_back(getPlane(Items[i]), i);
		MarkSharedPlanes();
	}

	/// Equal for two that lie in one plane.
	static uint64_t HashPlane(const VertexArray& mesh, int axis, const glm::mat4& world);

	std::vector<Item> Items;

private:
	struct Measured
	{
		const VertexArray* Mesh = nullptr;
		int Axis = -1;
	};

	static Measured Measure(const VertexArray& mesh);
	void MarkSharedPlanes();

	std::array<Measured, 61> m_Measured;
	/// Each item's plane, and its place in Items.
	std::vector<std::pair<uint64_t, uint32_t>> m_Planes;
};

}
