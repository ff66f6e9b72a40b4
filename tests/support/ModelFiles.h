#pragma once

#include <Engine/Renderer/Geometry/Mesh.h>
#include <nlohmann/json.hpp>

/// Writes small glTF and GLB files, so that tests and benchmarks need nobody else's.
class GltfWriter
{
public:
	/// Each returns the index of what it added.
	size_t AddView(std::string_view bytes);
	template<typename T>
	size_t AddAccessor(const std::vector<T>& values, const char* type, int componentType = Float)
	{
		const size_t view = AddView({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
		return Add("accessors",
		           {{"bufferView", view}, {"count", values.size()}, {"type", type}, {"componentType", componentType}});
	}
	size_t Add(const char* list, nlohmann::json item);
	/// Its UVs are turned over, since glTF's run down.
	nlohmann::json MakePrimitive(const Engine::MeshData& mesh);
	/// A mesh of one primitive, on a node of the scene.
	size_t AddObject(nlohmann::json primitive, nlohmann::json node = nlohmann::json::object());

	std::string ToGlb() const;
	/// The JSON, which expects GetBinary in a file at `binaryUri`.
	std::string ToGltf(const std::string& binaryUri) const;
	const std::string& GetBinary() const { return m_Binary; }

	static constexpr int UnsignedByte = 5121, UnsignedShort = 5123, UnsignedInt = 5125, Float = 5126;
	nlohmann::json Json = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]})"_json;

private:
	std::string m_Binary;
};

std::string ToObj(const Engine::MeshData& mesh);
