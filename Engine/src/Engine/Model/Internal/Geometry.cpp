#include "Engine/Core/Error.h"
#include "Engine/Model/Internal/Import.h"

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include <bit>
#include <numeric>

namespace Engine::Import {
namespace {

glm::vec3 ToGlm(const aiVector3D& vector)
{
	return {vector.x, vector.y, vector.z};
}

glm::mat4 ToGlm(const aiMatrix4x4& m)
{
	return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

glm::vec3 UnitOrUp(const glm::vec3& vector)
{
	const glm::vec3 unit = glm::normalize(glm::dvec3(vector));
	return std::isfinite(unit.x) ? unit : glm::vec3(0.0f, 1.0f, 0.0f);
}

/// Keeps the vertices that `order` lists, in that order. The indices are the caller's to change.
void Reorder(Mesh& mesh, const std::vector<uint32_t>& order)
{
	const auto gather = [&](auto& values) {
		std::remove_reference_t<decltype(values)> gathered;
		gathered.reserve(values.empty() ? 0 : order.size());
		for (size_t i = 0; i < order.size() && !values.empty(); i++)
			gathered.push_back(values[order[i]]);
		values = std::move(gathered);
	};
	gather(mesh.Vertices);
	gather(mesh.Colors);
	gather(mesh.Tangents);
	gather(mesh.SecondUVs);
}

/// Each triangle gets corners of its own, with its own normal, as glTF asks.
void MakeFlatNormals(Mesh& mesh)
{
	Reorder(mesh, mesh.Indices);
	std::iota(mesh.Indices.begin(), mesh.Indices.end(), 0u);
	for (size_t i = 0; i < mesh.Vertices.size(); i += 3)
	{
		MeshVertex &a = mesh.Vertices[i], &b = mesh.Vertices[i + 1], &c = mesh.Vertices[i + 2];
		a.Normal = b.Normal = c.Normal = UnitOrUp(glm::cross(b.Position - a.Position, c.Position - a.Position));
	}
}

/// In an OBJ file some faces may have no normals, or normals along or behind them, which no light would reach.
void RepairNormals(Mesh& mesh)
{
	for (size_t i = 0; i < mesh.Indices.size(); i += 3)
	{
		MeshVertex &a = mesh.Vertices[mesh.Indices[i]], &b = mesh.Vertices[mesh.Indices[i + 1]],
		           &c = mesh.Vertices[mesh.Indices[i + 2]];
		const glm::vec3 face = glm::cross(b.Position - a.Position, c.Position - a.Position);
		if (face != glm::vec3(0.0f) && !(glm::dot(face, a.Normal + b.Normal + c.Normal) > 0.0f))
			a.Normal = b.Normal = c.Normal = UnitOrUp(face);
	}
}

/// assimp gives each corner of an OBJ face a vertex. Its own step to join them takes longer than reading the file.
void JoinEqualVertices(Mesh& mesh)
{
	using Bits = std::array<uint64_t, sizeof(MeshVertex) / sizeof(uint64_t)>;
	constexpr uint32_t none = UINT32_MAX;
	// A vertex is shared by faces that are close in the file, so a small table of recent ones finds nearly all.
	std::vector<uint32_t> recent(std::bit_ceil(std::clamp<size_t>(mesh.Vertices.size() * 4, 1 << 10, 1 << 18)), none),
	    kept;
	for (uint32_t& index : mesh.Indices)
	{
		const auto bits = std::bit_cast<Bits>(mesh.Vertices[index]);
		uint32_t& known = recent[std::accumulate(bits.begin(), bits.end(), uint64_t(0), MixHash) & (recent.size() - 1)];
		if (known == none || std::bit_cast<Bits>(mesh.Vertices[kept[known]]) != bits ||
		    (!mesh.Colors.empty() && mesh.Colors[kept[known]] != mesh.Colors[index]))
		{
			known = uint32_t(kept.size());
			kept.push_back(index);
		}
		index = known;
	}
	Reorder(mesh, kept);
}

class GeometryReader
{
public:
	GeometryReader(const aiScene& scene, ModelData& model)
	    : m_Scene(scene), m_Model(model), m_IsObj(GetFormat(model.Path) == ".obj")
	{
	}

	void Read(Progress& progress)
	{
		m_Model.Nodes.push_back({m_Model.Path.stem().string()});
		AddNode(*m_Scene.mRootNode, 0, glm::mat4(1.0f));
		for (unsigned i = 0; i < m_Scene.mNumMeshes; i++)
		{
			progress.Reach(glm::mix(ImagesDecoded, MeshesMade, float(i) / float(m_Scene.mNumMeshes)));
			m_Model.Meshes.push_back(ReadMesh(*m_Scene.mMeshes[i]));
		}
		std::erase_if(m_Model.Parts,
		              [&](const Part& part) { return m_Model.Meshes.at(part.MeshIndex).Indices.empty(); });
		if (m_Model.Parts.empty())
			throw Error("it has no triangles");
		DropEmptyBranches();
	}

private:
	uint32_t AppendNode(const aiNode& node, uint32_t parent, const glm::mat4& local)
	{
		if (m_Model.Nodes.size() > Model::MostNodes)
			throw Error("it has more than the limit of {} nodes. Simplify or split it.", Model::MostNodes);
		m_Model.Nodes.push_back({node.mName.C_Str(), Transform::FromMatrix(local), parent});
		return uint32_t(m_Model.Nodes.size() - 1);
	}

	void AddNode(const aiNode& node, uint32_t parent, const glm::mat4& parentWorld)
	{
		const glm::mat4 local = ToGlm(node.mTransformation), world = parentWorld * local;
		if (!std::isfinite(glm::dot(world * glm::vec4(1.0f), glm::vec4(1.0f))))
			throw Error("the transform of node '{}' is not finite", node.mName.C_Str());
		const bool onlyGroups = &node == m_Scene.mRootNode && local == glm::mat4(1.0f);
		const uint32_t index = onlyGroups ? parent : AppendNode(node, parent, local);
		// A mesh often has the name of the joint that moves it.
		if (node.mNumMeshes == 0 || !m_Joints.contains(node.mName.C_Str()))
			m_Joints[node.mName.C_Str()] = world;

		std::optional<uint32_t> posed;
		for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
		{
			// Joints alone place a skinned mesh, so it hangs from the root.
			const bool skinned = mesh < m_Scene.mNumMeshes && m_Scene.mMeshes[mesh]->mNumBones > 0;
			if (skinned && !posed)
				posed = AppendNode(node, 0, glm::mat4(1.0f));
			m_Model.Parts.push_back(skinned ? Part{mesh, *posed, glm::mat4(1.0f)} : Part{mesh, index, world});
		}
		for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
			AddNode(*child, index, world);
	}

	/// Joints, cameras and lights would only crowd the hierarchy.
	void DropEmptyBranches()
	{
		std::vector<ModelNode>& nodes = m_Model.Nodes;
		std::vector<bool> needed(nodes.size());
		for (const Part& part : m_Model.Parts)
			for (uint32_t node = part.Node; !needed[node]; node = nodes[node].Parent)
				needed[node] = true;
		std::vector<uint32_t> newIndex(nodes.size());
		std::vector<ModelNode> kept;
		for (size_t i = 0; i < nodes.size(); i++)
			if (needed[i])
			{
				newIndex[i] = uint32_t(kept.size());
				kept.push_back({std::move(nodes[i].Name), nodes[i].Local, newIndex[nodes[i].Parent]});
			}
		nodes = std::move(kept);
		for (Part& part : m_Model.Parts)
			part.Node = newIndex[part.Node];
	}

	static void ReadTriangles(const aiMesh& source, Mesh& mesh)
	{
		mesh.Indices.reserve(size_t(source.mNumFaces) * 3);
		for (const aiFace& face : std::span(source.mFaces, source.mNumFaces))
			for (unsigned i = 0; i < 3 && face.mNumIndices == 3; i++)
			{
				if (face.mIndices[i] >= source.mNumVertices)
					throw Error("mesh '{}' uses index {}, but has only {} vertices", mesh.Name, face.mIndices[i],
					            source.mNumVertices);
				mesh.Indices.push_back(face.mIndices[i]);
			}
	}

	static glm::vec2 ReadUV(const aiMesh& source, const Mapping& mapping, size_t vertex)
	{
		const aiVector3D* set =
		    mapping.Set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? source.mTextureCoords[mapping.Set] : nullptr;
		return set ? mapping.Matrix * glm::vec3(set[vertex].x, set[vertex].y, 1.0f) : glm::vec2(0.0f);
	}

	void ReadVertices(const aiMesh& source, const Material& material, Mesh& mesh) const
	{
		const size_t count = source.mNumVertices;
		mesh.Vertices.reserve(count);
		float notFinite = 0.0f;
		for (size_t i = 0; i < count; i++)
		{
			const glm::vec3 position = ToGlm(source.mVertices[i]);
			mesh.Vertices.push_back({position, source.mNormals ? ToGlm(source.mNormals[i]) : glm::vec3(0.0f),
			                         ReadUV(source, material.Main, i)});
			notFinite += (position.x + position.y + position.z) * 0.0f;
		}
		if (notFinite != 0.0f)
			throw Error("mesh '{}' has a position that is not finite", mesh.Name);

		for (size_t i = 0; i < count && source.mColors[0]; i++)
		{
			const aiColor4D& color = source.mColors[0][i];
			const glm::vec3 rgb(color.r, color.g, color.b);
			mesh.Colors.emplace_back(m_IsObj ? ToLinear(rgb) : rgb, color.a);
		}
		for (size_t i = 0; i < count && material.Maps[3] && material.Occlusion != material.Main; i++)
			mesh.SecondUVs.push_back(ReadUV(source, material.Occlusion, i));
		for (size_t i = 0; i < count && material.Maps[2] && source.mNormals && source.mTangents && source.mBitangents;
		     i++)
		{
			const glm::vec3 tangent = ToGlm(source.mTangents[i]);
			const bool mirrored =
			    glm::dot(glm::cross(mesh.Vertices[i].Normal, tangent), ToGlm(source.mBitangents[i])) < 0.0f;
			mesh.Tangents.emplace_back(tangent, mirrored ? -1.0f : 1.0f);
		}
	}

	/// Moves the vertices to where the joints, as the file leaves them, put them.
	void Pose(const aiMesh& source, Mesh& mesh) const
	{
		std::vector<glm::mat4> blends(mesh.Vertices.size(), glm::mat4(0.0f));
		for (const aiBone* bone : std::span(source.mBones, source.mNumBones))
		{
			const auto joint = m_Joints.find(bone->mName.C_Str());
			const glm::mat4 matrix =
			    joint == m_Joints.end() ? glm::mat4(1.0f) : joint->second * ToGlm(bone->mOffsetMatrix);
			for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights))
				if (weight.mVertexId < blends.size())
					blends[weight.mVertexId] += matrix * weight.mWeight;
		}
		for (size_t i = 0; i < blends.size(); i++)
		{
			if (!(blends[i][3].w > 0.0f))
				continue;
			const glm::mat4 matrix = blends[i] / blends[i][3].w;
			MeshVertex& vertex = mesh.Vertices[i];
			vertex.Position = matrix * glm::vec4(vertex.Position, 1.0f);
			vertex.Normal = UnitOrUp(vertex.Normal * glm::inverse(glm::mat3(matrix)));
			if (!mesh.Tangents.empty())
				mesh.Tangents[i] = {glm::mat3(matrix) * glm::vec3(mesh.Tangents[i]), mesh.Tangents[i].w};
		}
	}

	Mesh ReadMesh(const aiMesh& source)
	{
		if ((m_Triangles += source.mNumFaces) > Model::MostTriangles)
			throw Error("it has more than the limit of {} triangles. Simplify or split it.", Model::MostTriangles);
		Mesh mesh{.Name = source.mName.C_Str(), .MaterialIndex = source.mMaterialIndex};
		if (!source.mVertices || !source.mFaces)
			return mesh;
		ReadTriangles(source, mesh);
		ReadVertices(source, m_Model.Materials.at(mesh.MaterialIndex), mesh);
		if (source.mNumBones > 0)
			Pose(source, mesh);
		if (!source.mNormals)
			MakeFlatNormals(mesh);
		else if (m_IsObj)
		{
			RepairNormals(mesh);
			JoinEqualVertices(mesh);
		}
		return mesh;
	}

	const aiScene& m_Scene;
	ModelData& m_Model;
	bool m_IsObj;
	/// Each node's place in the model, by its name.
	StringMap<glm::mat4> m_Joints;
	uint64_t m_Triangles = 0;
};

}

void ReadGeometry(const aiScene& scene, ModelData& model, Progress& progress)
{
	if (!scene.mRootNode)
		throw Error("it has no scene");
	GeometryReader(scene, model).Read(progress);
}

}
