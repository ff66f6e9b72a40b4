#include "Engine/Renderer/Geometry/Mesh.h"

#include "Engine/Core/Error.h"

#include <glm/gtc/constants.hpp>

namespace Engine {

Ref<VertexArray> MeshData::Upload() &&
{
	const BufferLayout layout = {{ShaderDataType::Float3, "a_Position"},
	                             {ShaderDataType::Float3, "a_Normal"},
	                             {ShaderDataType::Float2, "a_TexCoord"}};
	const auto vertices = MainThread::Own(new VertexBuffer(Buffer::Storage(std::move(Vertices))));
	vertices->SetLayout(layout);
	return VertexArray::Create(vertices,
	                           MainThread::Own(new IndexBuffer(Buffer::Storage(std::move(Indices)), sizeof(uint32_t))));
}

namespace Mesh {

static constexpr glm::vec3 AxisX(1, 0, 0), AxisY(0, 1, 0), AxisZ(0, 0, 1);

static uint32_t CheckDivisions(const char* what, uint32_t count, uint32_t fewest)
{
	constexpr uint32_t most = 2048;
	if (count < fewest || count > most)
		throw Error("Mesh: {} is {}, but must be {} to {}", what, count, fewest, most);
	return count;
}

/// Adds a sheet whose vertices `shape` places by their UV. Its front is where u runs right and v up.
template<typename Shape>
static void AddSheet(MeshData& mesh, uint32_t columns, uint32_t rows, const Shape& shape)
{
	const auto first = uint32_t(mesh.Vertices.size());
	for (uint32_t y = 0; y <= rows; y++)
		for (uint32_t x = 0; x <= columns; x++)
			mesh.Vertices.push_back(shape(glm::vec2(x, y) / glm::vec2(columns, rows)));

	const auto addTriangle = [&](uint32_t a, uint32_t b, uint32_t c) {
		const auto same = [&](uint32_t i, uint32_t j) {
			return mesh.Vertices[i].Position == mesh.Vertices[j].Position;
		};
		if (!same(a, b) && !same(b, c) && !same(c, a))
			mesh.Indices.insert(mesh.Indices.end(), {a, b, c}); // At a pole, half have no area.
	};
	for (uint32_t y = 0; y < rows; y++)
		for (uint32_t x = 0; x < columns; x++)
		{
			const uint32_t low = first + y * (columns + 1) + x, high = low + columns + 1;
			addTriangle(low, low + 1, high + 1);
			addTriangle(high + 1, high, low);
		}
}

static void AddSquare(MeshData& mesh, glm::vec3 right, glm::vec3 up, float distance, uint32_t divisions = 1)
{
	const glm::vec3 normal = glm::cross(right, up);
	AddSheet(mesh, divisions, divisions, [&](glm::vec2 uv) {
		return MeshVertex{right * (uv.x - 0.5f) + up * (uv.y - 0.5f) + normal * distance, normal, uv};
	});
}

/// Round the y axis, with the seam at -z. Both ends of the seam give the same bits.
static glm::vec3 Around(float u)
{
	const float angle = glm::two_pi<float>() * glm::fract(u);
	return {-std::sin(angle), 0.0f, -std::cos(angle)};
}

MeshData Quad()
{
	MeshData mesh;
	AddSquare(mesh, AxisX, AxisY, 0.0f);
	return mesh;
}

MeshData Plane(uint32_t divisions)
{
	MeshData mesh;
	AddSquare(mesh, AxisX, -AxisZ, 0.0f, CheckDivisions("divisions", divisions, 1));
	return mesh;
}

MeshData Cube()
{
	MeshData mesh;
	for (const glm::vec3& right : {AxisX, -AxisZ, -AxisX, AxisZ})
		AddSquare(mesh, right, AxisY, 0.5f);
	for (const glm::vec3& up : {-AxisZ, AxisZ})
		AddSquare(mesh, AxisX, up, 0.5f);
	return mesh;
}

MeshData Sphere(uint32_t segments, uint32_t rings)
{
	MeshData mesh;
	AddSheet(mesh, CheckDivisions("segments", segments, 3), CheckDivisions("rings", rings, 2), [](glm::vec2 uv) {
		const float radius = std::sin(glm::pi<float>() * std::min(uv.y, 1.0f - uv.y));
		const glm::vec3 normal = Around(uv.x) * radius - AxisY * std::cos(glm::pi<float>() * uv.y);
		return MeshVertex{normal * 0.5f, normal, uv};
	});
	return mesh;
}

MeshData Cylinder(uint32_t segments)
{
	MeshData mesh;
	AddSheet(mesh, CheckDivisions("segments", segments, 3), 1, [](glm::vec2 uv) {
		return MeshVertex{Around(uv.x) * 0.5f + AxisY * (uv.y - 0.5f), Around(uv.x), uv};
	});
	for (const float side : {1.0f, -1.0f})
		AddSheet(mesh, segments, 1, [&](glm::vec2 uv) {
			const glm::vec3 position = Around(uv.x) * 0.5f * (side > 0.0f ? 1.0f - uv.y : uv.y) + AxisY * 0.5f * side;
			return MeshVertex{position, AxisY * side, glm::vec2(position.x, -position.z * side) + 0.5f};
		});
	return mesh;
}

}

}
