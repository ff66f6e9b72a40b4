#include "Engine/ShaderCompiler/PositionProof.h"

#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace Engine::Glsl {

namespace {

constexpr size_t MostMatrices = 4;

/// What is known about one float.
struct Scalar
{
	enum class Origin : uint8_t
	{
		Unknown,
		Zero,
		One,
		Input,
		Transformed
	} From = Origin::Unknown;
	uint32_t Component = 0;
	/// The input that it comes from and, once transformed, how many of that input's components went in.
	uint32_t Location = 0, InputComponents = 0;
	/// The uniforms that it has been multiplied by, in turn.
	std::vector<uint32_t> Matrices;

	bool operator==(const Scalar&) const = default;
};

/// What is known about a value: its floats, or else the matrices that it is the product of, from left to right.
struct Symbol
{
	std::vector<Scalar> Floats;
	std::vector<uint32_t> Factors;
};

using enum Scalar::Origin;

std::vector<Scalar> MakeVector(const Scalar& first, uint32_t count)
{
	std::vector<Scalar> floats(count, first);
	for (uint32_t i = 0; i < count; i++)
		floats[i].Component = i;
	return floats;
}

std::vector<Scalar> ApplyMatrix(uint32_t matrix, const std::vector<Scalar>& vector)
{
	if (vector.size() != 4 || vector[0].Matrices.size() == MostMatrices)
		return {};
	Scalar x = vector[0];
	std::vector<Scalar> expected = MakeVector(x, 4);
	// Only the first matrix is known to be affine, and so to leave w at 1.
	if (vector[3].From == One && x.Matrices.size() <= 1)
		expected[3] = vector[3];
	const bool flat = x.From == Input && vector[2].From == Zero && vector[3].From == One;
	if (flat)
		expected[2] = vector[2];
	if ((x.From != Input && x.From != Transformed) || vector != expected)
		return {};
	if (std::exchange(x.From, Transformed) == Input)
		x.InputComponents = 4u - uint32_t(vector[3].From == One) - uint32_t(flat);
	x.Matrices.push_back(matrix);
	return MakeVector(x, 4);
}

/// Follows the values through the blocks of main that always run.
class PositionProver
{
public:
	PositionProver(Module& module, const LooseBlocks& loose, const ShaderInterface& interface)
	    : m_Module(module), m_Loose(loose), m_Interface(interface),
	      m_Position(FindVertexOutput(module, spv::BuiltInPosition))
	{
	}

	std::optional<PositionSource> Run()
	{
		for (Instruction& instruction : m_Module.Code)
			if (instruction.Op != spv::OpLoad && instruction.Op != spv::OpAccessChain)
				for (const Id pointer : instruction.GetPointerArgs())
					m_Writes[GetPlace(pointer).Root]++;

		Id awaitedMerge = 0;
		auto at = std::find_if(m_Module.Code.begin(), m_Module.Code.end(), [&](const Instruction& instruction) {
			return instruction.Result == m_Module.GetEntryPoint();
		});
		for (; at->Op != spv::OpReturn && at->Op != spv::OpFunctionEnd; ++at)
		{
			if (awaitedMerge != 0)
				awaitedMerge = at->Result == awaitedMerge ? 0 : awaitedMerge;
			else if (at->Op == spv::OpSelectionMerge || at->Op == spv::OpLoopMerge)
				awaitedMerge = at->Args[0];
			else
				Evaluate(*at);
		}

		const std::vector<Scalar>& position = m_Stored[PositionPlace].Floats;
		if (position.empty() || position[0].From != Transformed || position != MakeVector(position[0], 4))
			return std::nullopt;
		const std::vector<uint32_t>& matrices = position[0].Matrices;
		return PositionSource{
		    position[0].Location, position[0].InputComponents, matrices[0], {matrices.begin() + 1, matrices.end()}};
	}

private:
	/// Stands for gl_Position, which is a member of a block rather than a variable.
	static constexpr Id PositionPlace = UINT32_MAX;

	struct Place
	{
		Id Root;
		std::span<const Id> Indices;
	};

	Place GetPlace(Id pointer) const
	{
		const Instruction& definition = m_Module[pointer];
		if (definition.Op != spv::OpAccessChain)
			return {pointer, {}};
		const std::span<const Id> indices = std::span(definition.Args).subspan(1);
		if (m_Position && definition.Args[0] == m_Position->first &&
		    m_Module.GetConstant(indices[0]) == m_Position->second)
			return {PositionPlace, indices.subspan(1)};
		return {definition.Args[0], indices};
	}

	/// Padded with unknowns, so that components keep their places.
	std::vector<Scalar> GetFloats(Id id)
	{
		const Instruction& definition = m_Module[id];
		std::vector<Scalar> floats = m_Values[id].Floats;
		if (definition.Op == spv::OpConstant && m_Module[definition.Type].Op == spv::OpTypeFloat &&
		    definition.Args.size() == 1)
		{
			if (definition.Args[0] == 0)
				floats = {{Zero}};
			if (definition.Args[0] == std::bit_cast<uint32_t>(1.0f))
				floats = {{One}};
		}
		floats.resize(m_Module[definition.Type].Op == spv::OpTypeVector ? CountParts(m_Module, definition.Type) : 1);
		return floats;
	}

	Symbol Load(Id pointer)
	{
		if (const auto index = GetAccessedUniform(m_Module, m_Loose, m_Module[pointer]))
		{
			const LooseUniform& uniform = m_Interface.Uniforms[*index];
			return uniform.Type == "mat4" && m_Module[pointer].Args.size() == 2 ? Symbol{{}, {*index}} : Symbol();
		}
		const auto [root, indices] = GetPlace(pointer);
		Symbol whole = m_Stored[root];
		if (root != PositionPlace && m_Module[root].Op == spv::OpVariable &&
		    m_Module[root].Args[0] == spv::StorageClassInput)
		{
			const Id type = m_Module.GetPointee(root);
			const auto location = m_Module.GetDecoration(root, spv::DecorationLocation);
			if (location && m_Module[type].Op == spv::OpTypeVector && GetKind(m_Module, type) == NumberKind::Float)
				whole.Floats = MakeVector({Input, 0, *location}, CountParts(m_Module, type));
		}
		if (indices.empty())
			return whole;
		const uint32_t component = m_Module.GetConstant(indices[0]).value_or(UINT32_MAX);
		return component < whole.Floats.size() ? Symbol{{whole.Floats[component]}, {}} : Symbol();
	}

	std::vector<Scalar> Concatenate(std::span<const Id> values)
	{
		std::vector<Scalar> floats;
		for (const Id value : values)
			for (const Scalar& scalar : GetFloats(value))
				floats.push_back(scalar);
		return floats;
	}

	void Evaluate(const Instruction& instruction)
	{
		const std::span<const Id> args = instruction.Args;
		Symbol& result = m_Values[instruction.Result];
		switch (instruction.Op)
		{
		case spv::OpLoad: result = Load(args[0]); break;
		case spv::OpStore:
			if (const Place place = GetPlace(args[0]); place.Indices.empty() && m_Writes[place.Root] == 1)
				m_Stored[place.Root] = m_Values[args[1]];
			break;
		case spv::OpCompositeConstruct:
			if (m_Module[instruction.Type].Op == spv::OpTypeVector)
				result.Floats = Concatenate(args);
			break;
		case spv::OpCompositeExtract:
			if (args[1] < m_Values[args[0]].Floats.size())
				result.Floats = {m_Values[args[0]].Floats[args[1]]};
			break;
		case spv::OpVectorShuffle:
		{
			const std::vector<Scalar> both = Concatenate(args.first(2));
			for (const uint32_t component : args.subspan(2))
				result.Floats.push_back(component < both.size() ? both[component] : Scalar());
			break;
		}
		case spv::OpMatrixTimesMatrix:
			if (const auto& left = m_Values[args[0]].Factors, &right = m_Values[args[1]].Factors;
			    !left.empty() && !right.empty() && left.size() + right.size() <= MostMatrices)
			{
				result.Factors = left;
				result.Factors.insert(result.Factors.end(), right.begin(), right.end());
			}
			break;
		case spv::OpMatrixTimesVector:
		{
			const auto& factors = m_Values[args[0]].Factors;
			if (!factors.empty())
				result.Floats = GetFloats(args[1]);
			std::for_each(factors.rbegin(), factors.rend(),
			              [&](uint32_t factor) { result.Floats = ApplyMatrix(factor, result.Floats); });
			break;
		}
		default: break;
		}
	}

	Module& m_Module;
	const LooseBlocks& m_Loose;
	const ShaderInterface& m_Interface;
	std::optional<std::pair<Id, uint32_t>> m_Position;
	/// How many instructions in the whole stage may write each variable. Only those written once are followed.
	std::map<Id, int> m_Writes;
	std::map<Id, Symbol> m_Values, m_Stored;
};

}

std::optional<std::pair<Id, uint32_t>> FindVertexOutput(const Module& vertex, spv::BuiltIn builtIn)
{
	for (const Id variable : vertex.GetVariables(spv::StorageClassOutput))
		for (uint32_t member = 0; member < CountParts(vertex, vertex.GetPointee(variable)); member++)
			if (vertex.GetDecoration(vertex.GetPointee(variable), spv::DecorationBuiltIn, member) == uint32_t(builtIn))
				return std::pair(variable, member);
	return std::nullopt;
}

std::optional<PositionSource> ProvePosition(Module& vertex, const LooseBlocks& loose, const ShaderInterface& interface)
{
	return PositionProver(vertex, loose, interface).Run();
}

}
