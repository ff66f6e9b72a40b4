#include "Engine/ShaderCompiler/Samplers.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/SpirvTypes.h"

#include <algorithm>
#include <map>
#include <set>

namespace Engine::Glsl {

namespace {

bool HoldsSampler(const Module& module, Id type)
{
	const Instruction& definition = module[StripArrays(module, type)];
	if (definition.Op == spv::OpTypeStruct)
		return std::any_of(definition.Args.begin(), definition.Args.end(),
		                   [&](Id member) { return HoldsSampler(module, member); });
	return definition.Op == spv::OpTypeSampledImage || definition.Op == spv::OpTypeImage ||
	       definition.Op == spv::OpTypeSampler;
}

class SamplerFlattener
{
public:
	SamplerFlattener(Module& module, ShaderInterface& interface) : m_Module(module), m_Interface(interface) {}

	void Run()
	{
		std::vector<Id> roots;
		for (const spv::StorageClass storage : {spv::StorageClassUniformConstant, spv::StorageClassUniform})
			for (const Id variable : m_Module.GetVariables(storage))
				if (HoldsSampler(m_Module, m_Module.GetPointee(variable)))
					roots.push_back(variable);
		for (const Id root : roots)
		{
			m_NextSlot =
			    IsDefaultBlock(m_Module, root) ? std::nullopt : m_Module.GetDecoration(root, spv::DecorationBinding);
			Words path;
			Collect(m_Leaves[root], m_Module.GetPointee(root), path, m_Module.GetName(root));
		}

		for (auto at = m_Module.Code.begin(); at != m_Module.Code.end();)
			at = Rewrite(at);

		for (const Id root : roots)
			if (!IsDefaultBlock(m_Module, root))
				m_Module.Remove(root);
		// Even a type that no variable has any more must be valid.
		for (const Instruction& global : m_Module.Globals)
			if (global.Op == spv::OpTypeStruct)
				ReplaceSamplerMembers(global.Result);
	}

private:
	struct Leaf
	{
		/// The indices that lead to it from its root variable.
		Words Path;
		Id Type;
		size_t Sampler;
		Id Variable = 0;
	};

	/// A sampler that code refers to: one of several, picked by Selector, or the only one.
	struct Choice
	{
		std::vector<Id> Variables;
		Id Selector = 0;
		/// The loads and conversions that the code has applied to it so far.
		std::vector<Instruction> Steps;
	};

	void Collect(std::vector<Leaf>& leaves, Id type, Words& path, const std::string& name)
	{
		if (!HoldsSampler(m_Module, type))
			return;
		const uint32_t parts = CountParts(m_Module, type);
		if (parts == 0)
			leaves.push_back({path, type, Declare(name, type)});
		for (uint32_t part = 0; part < parts; part++)
		{
			path.push_back(part);
			Collect(leaves, GetPartType(m_Module, type, part), path,
			        m_Module[type].Op == spv::OpTypeArray
			            ? fmt::format("{}[{}]", name, part)
			            : name + (name.empty() ? "" : ".") + m_Module.GetName(type, part));
			path.pop_back();
		}
	}

	size_t Declare(const std::string& name, Id type)
	{
		if (m_Module[type].Op != spv::OpTypeSampledImage)
			throw Error("'{}' is an image or a separate sampler, which the engine does not have. Use sampler2D.", name);
		const Words& image = m_Module[m_Module[type].Args[0]].Args;
		const bool cube = image[1] == spv::DimCube, shadow = image[2] == 1, arrayed = image[3] != 0,
		           multisampled = image[4] != 0;
		if ((image[1] != spv::Dim2D && !cube) || (arrayed && cube) || multisampled ||
		    ((cube || arrayed) && (shadow || GetKind(m_Module, image[0]) != NumberKind::Float)))
			throw Error("no texture fits the type of '{}'. Use sampler2D, isampler2D, usampler2D, sampler2DShadow, "
			            "sampler2DArray or "
			            "samplerCube.",
			            name);
		const Sampler sampler{name, m_NextSlot ? (*m_NextSlot)++ : 0, GetKind(m_Module, image[0]),
		                      cube      ? Gpu::TextureShape::Cube
		                      : arrayed ? Gpu::TextureShape::Array
		                                : Gpu::TextureShape::Flat,
		                      shadow};

		auto& samplers = m_Interface.Samplers;
		const auto known =
		    std::find_if(samplers.begin(), samplers.end(), [&](const Sampler& other) { return other.Name == name; });
		if (known == samplers.end())
		{
			if (samplers.size() == size_t(8) * Gpu::MaxTextureSlots)
				throw Error("it declares far more samplers than the limit of {}", Gpu::MaxTextureSlots);
			samplers.push_back(sampler);
			return samplers.size() - 1;
		}
		if (known->Kind != sampler.Kind || known->Shape != sampler.Shape || known->Shadow != shadow)
			throw Error("the stages give sampler '{}' different types", name);
		return size_t(known - samplers.begin());
	}

	Id GetVariable(Leaf& leaf)
	{
		if (leaf.Variable != 0)
			return leaf.Variable;
		std::optional<uint32_t>& unit = m_Interface.Samplers[leaf.Sampler].Unit;
		if (!unit)
			unit = m_Interface.TextureUnits++;
		if (m_Interface.TextureUnits > Gpu::MaxTextureSlots)
			throw Error("it reads more than {} samplers", Gpu::MaxTextureSlots);
		leaf.Variable = m_Module.AddVariable(spv::StorageClassUniformConstant, leaf.Type);
		m_Module.SetName(leaf.Variable, fmt::format("engine_Sampler{}", *unit));
		m_Module.Decorate(leaf.Variable, spv::DecorationDescriptorSet, {Gpu::TextureSet});
		m_Module.Decorate(leaf.Variable, spv::DecorationBinding, {*unit});
		return leaf.Variable;
	}

	/// Finds the samplers that `indices` may lead to. They come in order, so the selector is their mixed-radix number.
	Choice Choose(Module::Cursor at, Id root, std::span<const Id> indices)
	{
		Choice choice;
		Id type = m_Module.GetPointee(root);
		for (const Id index : indices)
		{
			if (!m_Module.GetConstant(index))
			{
				const Id uint = m_Module.UInt();
				const Id digit =
				    m_Module[index].Type == uint ? index : m_Module.Insert(at, spv::OpBitcast, uint, {index});
				choice.Selector =
				    choice.Selector == 0
				        ? digit
				        : m_Module.Insert(
				              at, spv::OpIAdd, uint,
				              {m_Module.Insert(at, spv::OpIMul, uint,
				                               {choice.Selector, m_Module.UIntConstant(CountParts(m_Module, type))}),
				               digit});
			}
			type = GetPartType(m_Module, type, m_Module.GetConstant(index).value_or(0));
		}
		for (Leaf& leaf : m_Leaves[root])
			if (std::equal(indices.begin(), indices.end(), leaf.Path.begin(), leaf.Path.end(),
			               [&](Id index, uint32_t part) { return m_Module.GetConstant(index).value_or(part) == part; }))
				choice.Variables.push_back(GetVariable(leaf));
		if (choice.Variables.empty())
			throw Error(
			    "a struct or array that holds samplers is copied or passed whole. Pass each sampler by itself.");
		return choice;
	}

	/// Returns the next instruction to look at.
	Module::Cursor Rewrite(Module::Cursor at)
	{
		if (at->Op == spv::OpLabel)
			m_Block = at->Result;
		if (at->Op == spv::OpAccessChain && m_Leaves.contains(at->Args[0]))
		{
			if (!HoldsSampler(m_Module, m_Module.GetPointee(at->Result)))
				return std::next(at);
			m_Choices[at->Result] = Choose(at, at->Args[0], std::span(at->Args).subspan(1));
			return m_Module.Code.erase(at);
		}

		const bool readsImage = at->Op >= spv::OpImageSampleImplicitLod && at->Op <= spv::OpImageQuerySamples;
		for (Id& operand : readsImage ? std::span(at->Args).first(1) : at->GetPointerArgs())
		{
			if (m_Leaves.contains(operand))
				operand = Choose(at, operand, {}).Variables.front();
			const auto found = m_Choices.find(operand);
			if (found == m_Choices.end())
				continue;
			if (found->second.Selector == 0)
				operand = found->second.Variables.front();
			else if (at->Op == spv::OpLoad || at->Op == spv::OpImage)
			{
				Choice& extended = m_Choices[at->Result] = found->second;
				extended.Steps.push_back(*at);
				return m_Module.Code.erase(at);
			}
			else
				return ExpandToSwitch(at, size_t(&operand - at->Args.data()), found->second);
		}
		return std::next(at);
	}

	/// Repeats the instruction at `use` for each sampler that its argument may be.
	Module::Cursor ExpandToSwitch(Module::Cursor use, size_t argument, const Choice& choice)
	{
		const Instruction original = *use;
		const auto rest = m_Module.Code.erase(use);
		const Id merge = m_Module.NewId();
		for (auto later = rest; later->Op != spv::OpFunctionEnd; ++later)
			if (later->Op == spv::OpPhi)
				std::replace(later->Args.begin(), later->Args.end(), m_Block, merge);

		m_Module.Insert(rest, spv::OpSelectionMerge, 0, {merge, spv::SelectionControlMaskNone});
		m_Module.Insert(rest, spv::OpSwitch, 0, {choice.Selector});
		const auto branch = std::prev(rest);
		Words results;
		for (uint32_t i = 0; i < choice.Variables.size(); i++)
		{
			const Id label = m_Module.Insert(rest, spv::OpLabel, 0, {});
			if (i > 0)
				branch->Args.push_back(i); // The first case is the default.
			branch->Args.push_back(label);
			Words args = original.Args;
			args[argument] = choice.Variables[i];
			for (const Instruction& step : choice.Steps)
				args[argument] = m_Module.Insert(rest, step.Op, step.Type, {args[argument]});
			results.insert(results.end(), {m_Module.Insert(rest, original.Op, original.Type, args), label});
			m_Module.Insert(rest, spv::OpBranch, 0, {merge});
		}
		m_Module.Insert(rest, spv::OpLabel, 0, {}, merge);
		if (m_Module[original.Type].Op != spv::OpTypeVoid)
			m_Module.Insert(rest, spv::OpPhi, original.Type, results, original.Result);
		return branch; // The copies may have another such argument.
	}

	/// A uint keeps the place of each, so the indices of the other members hold.
	void ReplaceSamplerMembers(Id structType)
	{
		// An inner struct is defined first, so it has none left by now.
		for (Id& member : m_Module[structType].Args)
			if (HoldsSampler(m_Module, member))
				member = m_Module.UInt();
	}

	Module& m_Module;
	ShaderInterface& m_Interface;
	std::map<Id, std::vector<Leaf>> m_Leaves;
	std::map<Id, Choice> m_Choices;
	std::optional<uint32_t> m_NextSlot;
	Id m_Block = 0;
};

}

bool IsDefaultBlock(const Module& module, Id variable)
{
	return module.GetName(module.GetPointee(variable)) == "gl_DefaultUniformBlock";
}

void FlattenSamplers(Module& module, ShaderInterface& interface)
{
	SamplerFlattener(module, interface).Run();
}

}
