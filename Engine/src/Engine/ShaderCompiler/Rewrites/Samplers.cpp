#include "Engine/ShaderCompiler/Rewrites/Samplers.h"

#include "Engine/Core/Error.h"
#include "Engine/ShaderCompiler/Glslang.h"
#include "Engine/ShaderCompiler/Rewrites/Storage.h"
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

/// How many samplers lie in the first `parts` parts of a type, or in all of it.
uint32_t CountSamplers(const Module& module, Id type, uint32_t parts = UINT32_MAX)
{
	if (!HoldsSampler(module, type))
		return 0;
	uint32_t count = CountParts(module, type) == 0 ? 1 : 0;
	for (uint32_t part = 0; part < std::min(parts, CountParts(module, type)); part++)
		count += CountSamplers(module, GetPartType(module, type, part));
	return count;
}

ImageFormat ToImageFormat(const std::string& name, spv::ImageFormat format)
{
	switch (format)
	{
	case spv::ImageFormatUnknown: return ImageFormat::Automatic;
	case spv::ImageFormatR8: return ImageFormat::R8;
	case spv::ImageFormatRg8: return ImageFormat::RG8;
	case spv::ImageFormatRgba8: return ImageFormat::RGBA8;
	case spv::ImageFormatR16f: return ImageFormat::R16F;
	case spv::ImageFormatRg16f: return ImageFormat::RG16F;
	case spv::ImageFormatRgba16f: return ImageFormat::RGBA16F;
	case spv::ImageFormatR32f: return ImageFormat::R32F;
	case spv::ImageFormatRg32f: return ImageFormat::RG32F;
	case spv::ImageFormatRgba32f: return ImageFormat::RGBA32F;
	case spv::ImageFormatR32i: return ImageFormat::R32I;
	case spv::ImageFormatR32ui: return ImageFormat::R32UI;
	default:
		throw Error("no texture has the format of image '{}'. Use r8, rg8, rgba8, r16f, rg16f, rgba16f, r32f, rg32f, "
		            "rgba32f, r32i or r32ui.",
		            name);
	}
}

Sampler DescribeSampler(const Module& module, const std::string& name, Id type)
{
	const Instruction& definition = module[type];
	if (definition.Op == spv::OpTypeImage && definition.Args[1] == spv::DimSubpassData)
		throw Error("'{}' is a {}", name, SubpassInputAdvice);
	const bool isImage = definition.Op == spv::OpTypeImage && definition.Args[5] == 2;
	if (definition.Op != spv::OpTypeSampledImage && !isImage)
		throw Error("'{}' is a {}", name, SeparateSamplerAdvice);

	const Words& image = isImage ? definition.Args : module[definition.Args[0]].Args;
	Sampler sampler{.Name = name,
	                .Kind = GetKind(module, image[0]),
	                .Shadow = image[2] == 1,
	                .Multisampled = image[4] != 0,
	                .IsImage = isImage,
	                .Format = ToImageFormat(name, spv::ImageFormat(image[6]))};
	const bool arrayed = image[3] != 0;
	using enum Gpu::TextureShape;
	if (image[1] == spv::DimCube)
		sampler.Shape = arrayed ? CubeArray : Cube;
	else if (image[1] == spv::Dim3D)
		sampler.Shape = Volume;
	else if (image[1] == spv::Dim2D && !(sampler.Multisampled && (arrayed || isImage)))
		sampler.Shape = arrayed ? Array : Flat;
	else
		throw Error(
		    "no texture fits the type of '{}'. Use one that is 2D, 2DArray, 3D, Cube or CubeArray, or a sampler2DMS.",
		    name);
	sampler.FitsLayers = sampler.Shape == Flat && !sampler.Shadow && !sampler.Multisampled && !isImage;
	return sampler;
}

/// The stage's samplers are numbered in the order declared. Wherever the code refers to one, that becomes its number,
/// in a function's parameters too, and only an instruction that reads a texture looks at which one it is.
class SamplerFlattener
{
public:
	SamplerFlattener(Module& module, Stage stage, ShaderInterface& interface)
	    : m_Module(module), m_Stage(stage), m_Interface(interface)
	{
	}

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
			m_Choices[root] = {m_Module.GetPointee(root), {uint32_t(m_Leaves.size())}};
			m_Root = root;
			Collect(m_Module.GetPointee(root), m_Module.GetName(root));
		}

		for (const Module::Cursor function : ListCallersFirst())
		{
			TurnParametersIntoNumbers(function);
			for (auto at = function; at->Op != spv::OpFunctionEnd;)
				at = Rewrite(at);
		}

		for (const Leaf& leaf : m_Leaves)
			if (leaf.Variable != 0 && m_Interface.Samplers[leaf.Sampler].IsImage)
				QualifyImage(leaf);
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
		Id Type;
		size_t Sampler;
		/// The variable that the user declared it in, and the one that it gets.
		Id Root, Variable = 0;
		bool IsRead = false, IsWritten = false;
	};

	/// A sampler that code refers to, or else a struct or array by its first sampler.
	struct Choice
	{
		Id Type = 0;
		/// The numbers that it may have.
		std::set<uint32_t> Numbers;
		/// The one that it has, unless that is known now.
		Id Selector = 0;
		/// Whether the code has taken the image out of it.
		bool ImageOnly = false;
	};

	void Collect(Id type, const std::string& name)
	{
		if (!HoldsSampler(m_Module, type))
			return;
		const uint32_t parts = CountParts(m_Module, type);
		if (parts == 0)
			m_Leaves.push_back({type, Declare(DescribeSampler(m_Module, name, type)), m_Root});
		for (uint32_t part = 0; part < parts; part++)
			Collect(GetPartType(m_Module, type, part),
			        m_Module[type].Op == spv::OpTypeArray
			            ? fmt::format("{}[{}]", name, part)
			            : name + (name.empty() ? "" : ".") + m_Module.GetName(type, part));
	}

	size_t Declare(Sampler sampler)
	{
		sampler.InitialSlot = m_NextSlot ? (*m_NextSlot)++ : 0;
		auto& samplers = m_Interface.Samplers;
		const auto known = std::find_if(samplers.begin(), samplers.end(),
		                                [&](const Sampler& other) { return other.Name == sampler.Name; });
		if (known == samplers.end())
		{
			if (samplers.size() == size_t(8) * Gpu::MaxTextureSlots)
				throw Error("it declares far more samplers than the limit of {}", Gpu::MaxTextureSlots);
			samplers.push_back(sampler);
			return samplers.size() - 1;
		}
		const auto typeOf = [](const Sampler& of) {
			return std::tie(of.Kind, of.Shape, of.Shadow, of.Multisampled, of.IsImage, of.Format);
		};
		if (typeOf(*known) != typeOf(sampler))
			throw Error("the stages give sampler '{}' different types", sampler.Name);
		return size_t(known - samplers.begin());
	}

	Id GetVariable(Leaf& leaf)
	{
		if (leaf.Variable != 0)
			return leaf.Variable;
		Sampler& sampler = m_Interface.Samplers[leaf.Sampler];
		if (!sampler.Unit)
			sampler.Unit = (sampler.IsImage ? m_Interface.ImageUnits : m_Interface.TextureUnits)++;
		if (m_Interface.TextureUnits > Gpu::MaxTextureSlots)
			throw Error("it reads more than {} samplers", Gpu::MaxTextureSlots);
		if (m_Interface.ImageUnits > Gpu::MaxImageUnits)
			throw Error("it uses more than {} images", Gpu::MaxImageUnits);
		leaf.Variable = m_Module.AddVariable(spv::StorageClassUniformConstant, leaf.Type);
		// OpenGL's linker compares the qualifiers of images that have one name, and those differ by stage.
		m_Module.SetName(leaf.Variable, sampler.IsImage
		                                    ? fmt::format("engine_{}_Image{}", GetName(m_Stage), *sampler.Unit)
		                                    : fmt::format("engine_Sampler{}", *sampler.Unit));
		m_Module.Decorate(leaf.Variable, spv::DecorationDescriptorSet,
		                  {sampler.IsImage ? Gpu::ImageSet : Gpu::TextureSet});
		m_Module.Decorate(leaf.Variable, spv::DecorationBinding, {*sampler.Unit});
		return leaf.Variable;
	}

	/// `readonly` and `writeonly` follow from what the code does, whether or not the user wrote them.
	void QualifyImage(const Leaf& leaf)
	{
		for (const spv::Decoration kept : {spv::DecorationCoherent, spv::DecorationVolatile})
			if (m_Module.GetDecoration(leaf.Root, kept))
				m_Module.Decorate(leaf.Variable, kept);
		if (!leaf.IsRead)
			m_Module.Decorate(leaf.Variable, spv::DecorationNonReadable);
		if (!leaf.IsWritten)
		{
			m_Module.Decorate(leaf.Variable, spv::DecorationNonWritable);
			return;
		}
		m_Interface.Samplers[leaf.Sampler].IsWritten = true;
		NoteStorageWrite(m_Stage, m_Interface);
	}

	/// GLSL has no recursion, so there is such an order. It settles what a parameter may be before its function is
	/// read.
	std::vector<Module::Cursor> ListCallersFirst()
	{
		std::map<Id, int> callers;
		for (auto at = m_Module.Code.begin(); at != m_Module.Code.end(); ++at)
			if (at->Op == spv::OpFunction)
				m_Functions[at->Result] = at;
			else if (at->Op == spv::OpFunctionCall)
				callers[at->Args[0]]++;
		std::vector<Module::Cursor> order;
		for (const auto& [function, start] : m_Functions)
			if (!callers.contains(function))
				order.push_back(start);
		for (size_t next = 0; next < order.size(); next++)
			for (auto at = order[next]; at->Op != spv::OpFunctionEnd; ++at)
				if (at->Op == spv::OpFunctionCall && --callers[at->Args[0]] == 0)
					order.push_back(m_Functions.at(at->Args[0]));
		return order;
	}

	void TurnParametersIntoNumbers(Module::Cursor function)
	{
		Words signature = {function->Type};
		for (auto parameter = std::next(function); parameter->Op == spv::OpFunctionParameter; ++parameter)
		{
			if (m_Choices.contains(parameter->Result))
			{
				parameter->Type = m_Module.UInt();
				for (const spv::Decoration qualifier :
				     {spv::DecorationCoherent, spv::DecorationVolatile, spv::DecorationRestrict,
				      spv::DecorationNonReadable, spv::DecorationNonWritable})
					m_Module.Undecorate(parameter->Result, qualifier);
			}
			signature.push_back(parameter->Type);
		}
		function->Args[1] = m_Module.Intern(spv::OpTypeFunction, signature);
	}

	Id GetNumber(const Choice& choice)
	{
		return choice.Selector != 0 ? choice.Selector : m_Module.UIntConstant(*choice.Numbers.begin());
	}

	/// The part of a struct or array that an index leads to. One that is out of range leads to the first.
	Choice ChoosePart(Module::Cursor at, const Choice& whole, Id index)
	{
		const Id uint = m_Module.UInt();
		const std::optional<uint32_t> constant = m_Module.GetConstant(index);
		const uint32_t parts = CountParts(m_Module, whole.Type);
		Choice choice{GetPartType(m_Module, whole.Type, constant.value_or(0))};
		for (uint32_t part = 0; part < parts; part++)
		{
			if (part != constant.value_or(part))
				continue;
			const uint32_t before = CountSamplers(m_Module, whole.Type, part);
			for (const uint32_t first : whole.Numbers)
				choice.Numbers.insert(first + before);
		}
		if (choice.Numbers.empty())
			throw Error("a sampler array of {} is read at element {}", parts, int(constant.value_or(0)));
		if (choice.Numbers.size() == 1)
			return choice;

		Id step = m_Module.UIntConstant(CountSamplers(m_Module, whole.Type, constant.value_or(1)));
		if (!constant)
		{
			index = m_Module.ToUInt(at, index);
			const Id inRange =
			    m_Module.Insert(at, spv::OpULessThan, m_Module.Bool(), {index, m_Module.UIntConstant(parts)});
			index = m_Module.Insert(at, spv::OpSelect, uint, {inRange, index, m_Module.UIntConstant(0)});
			step = m_Module.Insert(at, spv::OpIMul, uint, {index, step});
		}
		choice.Selector = m_Module.Insert(at, spv::OpIAdd, uint, {GetNumber(whole), step});
		return choice;
	}

	void PassNumbers(Instruction& call)
	{
		auto parameter = m_Functions.at(call.Args[0]);
		for (Id& argument : call.GetPointerArgs())
		{
			++parameter;
			const auto given = m_Choices.find(argument);
			if (given == m_Choices.end())
				continue;
			if (m_Module[StripArrays(m_Module, given->second.Type)].Op == spv::OpTypeStruct)
				RefuseCopy();
			Choice& received = m_Choices[parameter->Result];
			received.Type = given->second.Type;
			received.Numbers.insert(given->second.Numbers.begin(), given->second.Numbers.end());
			received.Selector = parameter->Result;
			argument = GetNumber(given->second);
		}
	}

	[[noreturn]] static void RefuseCopy()
	{
		throw Error("a struct or array that holds samplers is copied or passed whole. Pass each sampler by itself.");
	}

	/// Returns the next instruction to look at.
	Module::Cursor Rewrite(Module::Cursor at)
	{
		if (at->Op == spv::OpLabel)
			m_Block = at->Result;
		if (at->Op == spv::OpFunctionCall)
			PassNumbers(*at);
		const bool refers = at->Op == spv::OpAccessChain || at->Op == spv::OpLoad ||
		                    at->Op == spv::OpImageTexelPointer || ReadsImage(at->Op);
		if (!refers || !m_Choices.contains(at->Args[0]))
			return std::next(at);

		Choice choice = m_Choices[at->Args[0]];
		if (at->Op == spv::OpAccessChain)
		{
			if (!HoldsSampler(m_Module, m_Module.GetPointee(at->Result)))
				return std::next(at);
			for (const Id index : std::span(at->Args).subspan(1))
				choice = ChoosePart(at, choice, index);
		}
		else if (CountParts(m_Module, choice.Type) > 0)
			RefuseCopy();
		else if (at->Op == spv::OpImage)
			choice.ImageOnly = true;
		else if (at->Op != spv::OpLoad)
			return ReadChosen(at, choice);
		m_Choices[at->Result] = std::move(choice);
		return m_Module.Erase(at);
	}

	Id LoadSampler(Module::Cursor at, uint32_t number, bool imageOnly)
	{
		Leaf& leaf = m_Leaves.at(number);
		const Id sampler = m_Module.Insert(at, spv::OpLoad, leaf.Type, {GetVariable(leaf)});
		return imageOnly ? m_Module.Insert(at, spv::OpImage, m_Module[leaf.Type].Args[0], {sampler}) : sampler;
	}

	/// Repeats the instruction at `use` for each sampler that it may read.
	Module::Cursor ReadChosen(Module::Cursor use, const Choice& choice)
	{
		const bool isAtomic = use->Op == spv::OpImageTexelPointer;
		for (const uint32_t number : choice.Numbers)
		{
			Leaf& leaf = m_Leaves.at(number);
			leaf.IsRead |= isAtomic || use->Op == spv::OpImageRead;
			leaf.IsWritten |= isAtomic || use->Op == spv::OpImageWrite;
			// An array cannot be projected, and lavapipe gathers from one with offsets in another way.
			if ((use->Op >= spv::OpImageSampleProjImplicitLod && use->Op <= spv::OpImageSampleProjDrefExplicitLod) ||
			    (use->Op == spv::OpImageGather && use->Args.size() > 3))
				m_Interface.Samplers[leaf.Sampler].FitsLayers = false;
		}
		const auto rest = std::next(use);
		if (const uint32_t only = *choice.Numbers.begin(); choice.Numbers.size() == 1)
		{
			use->Args[0] = isAtomic ? GetVariable(m_Leaves.at(only)) : LoadSampler(use, only, choice.ImageOnly);
			return rest;
		}
		if (isAtomic)
			throw Error("the image of an atomic operation is chosen as the shader runs. Name each image by itself.");
		const Instruction original = *use;
		m_Module.Erase(use);
		const Id merge = m_Module.NewId();
		m_Module.RedirectPhis(rest, m_Block, merge);

		m_Module.Insert(rest, spv::OpSelectionMerge, 0, {merge, spv::SelectionControlMaskNone});
		m_Module.Insert(rest, spv::OpSwitch, 0, {choice.Selector});
		const auto branch = std::prev(rest);
		Words results;
		for (const uint32_t number : choice.Numbers)
		{
			const Id label = m_Module.Insert(rest, spv::OpLabel, 0, {});
			if (!results.empty())
				branch->Args.push_back(number); // The first case is the default.
			branch->Args.push_back(label);
			Words args = original.Args;
			args[0] = LoadSampler(rest, number, choice.ImageOnly);
			results.insert(results.end(), {m_Module.Insert(rest, original.Op, original.Type, args), label});
			m_Module.Insert(rest, spv::OpBranch, 0, {merge});
		}
		m_Block = m_Module.Insert(rest, spv::OpLabel, 0, {}, merge);
		if (original.Result != 0)
			m_Module.Insert(rest, spv::OpPhi, original.Type, results, original.Result);
		return rest;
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
	Stage m_Stage;
	ShaderInterface& m_Interface;
	std::vector<Leaf> m_Leaves;
	std::map<Id, Choice> m_Choices;
	std::map<Id, Module::Cursor> m_Functions;
	std::optional<uint32_t> m_NextSlot;
	Id m_Root = 0, m_Block = 0;
};

}

bool IsDefaultBlock(const Module& module, Id variable)
{
	return module.GetName(module.GetPointee(variable)) == "gl_DefaultUniformBlock";
}

void FlattenSamplers(Module& module, Stage stage, ShaderInterface& interface)
{
	SamplerFlattener(module, stage, interface).Run();
}

}
