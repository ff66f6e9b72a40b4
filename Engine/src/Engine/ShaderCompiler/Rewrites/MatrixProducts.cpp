#include "Engine/ShaderCompiler/Rewrites/MatrixProducts.h"

#include "Engine/ShaderCompiler/SpirvTypes.h"

namespace Engine::Glsl {

static Id ExtractPart(Module& module, Module::Cursor at, Id composite, uint32_t part)
{
	return module.Insert(at, spv::OpCompositeExtract, GetPartType(module, module[composite].Type, part),
	                     {composite, part});
}

static Id MultiplyVector(Module& module, Module::Cursor at, Id matrix, Id vector, Id result = 0)
{
	const Id type = GetPartType(module, module[matrix].Type, 0);
	Words terms;
	for (uint32_t column = 0; column < CountParts(module, module[matrix].Type); column++)
		terms.push_back(
		    module.Insert(at, spv::OpVectorTimesScalar, type,
		                  {ExtractPart(module, at, matrix, column), ExtractPart(module, at, vector, column)}));
	// In pairs, which is the form that GLSL compilers rearrange a sum into.
	for (size_t next = 0; next + 1 < terms.size(); next += 2)
		terms.push_back(module.Insert(at, spv::OpFAdd, type, {terms[next], terms[next + 1]},
		                              next + 2 == terms.size() ? result : 0));
	return terms.back();
}

void ExpandMatrixProducts(Module& module)
{
	for (auto at = module.Code.begin(); at != module.Code.end();)
	{
		if (at->Op == spv::OpMatrixTimesVector)
			MultiplyVector(module, at, at->Args[0], at->Args[1], at->Result);
		else if (at->Op == spv::OpMatrixTimesMatrix)
		{
			Words columns;
			for (uint32_t column = 0; column < CountParts(module, at->Type); column++)
				columns.push_back(
				    MultiplyVector(module, at, at->Args[0], ExtractPart(module, at, at->Args[1], column)));
			module.Insert(at, spv::OpCompositeConstruct, at->Type, columns, at->Result);
		}
		else
		{
			++at;
			continue;
		}
		at = module.Erase(at);
	}
}

}
