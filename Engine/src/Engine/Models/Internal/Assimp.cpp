#include "Engine/Core/Error.h"
#include "Engine/Core/System/SharedLibrary.h"
#include "Engine/Models/Internal/Import.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

#include <fstream>
#include <mutex>

namespace Engine::Import {
namespace {

#define ENGINE_ASSIMP_FUNCTION(name)                                                                                   \
	reinterpret_cast<decltype(&name)>(FindLibraryFunction(ENGINE_ASSIMP_LIBRARY, #name))

/// Loading the library takes longer than the rest of an app's start, so it waits for the first model.
struct Library
{
	decltype(&aiImportFileEx) ImportFile = ENGINE_ASSIMP_FUNCTION(aiImportFileEx);
	decltype(&aiReleaseImport) Release = ENGINE_ASSIMP_FUNCTION(aiReleaseImport);
	decltype(&aiGetErrorString) GetError = ENGINE_ASSIMP_FUNCTION(aiGetErrorString);
	/// The last error is a global.
	std::mutex Mutex;
};

Library& GetLibrary()
{
	try
	{
		static Library library;
		return library;
	}
	catch (const Error& error)
	{
		throw Error("assimp cannot be loaded ({}). Install it: Debian's package is libassimp5.", error.what());
	}
}

/// assimp reads through this, which is how a load shows progress and is cancelled.
struct FileSystem : aiFileIO
{
	Source& Files;
	Progress& Status;
	uintmax_t BytesRead = 0;
};

struct OpenFile : aiFile
{
	static OpenFile& Of(aiFile* file) { return *static_cast<OpenFile*>(file); }

	static size_t Read(aiFile* handle, char* target, size_t size, size_t count)
	{
		OpenFile& file = Of(handle);
		FileSystem& system = file.System;
		if (size == 0 || system.Status.Cancelled)
			return 0;
		count = std::min(count, (file.Size - file.Position) / size);
		if (file.Served.File.empty())
			file.Served.Text.copy(target, size * count, file.Position);
		else if (!file.Stream.seekg(std::streamoff(file.Served.Start + file.Position))
		              .read(target, std::streamsize(size * count)))
			return 0;
		file.Position += size * count;
		// What was read before has been parsed by now.
		system.Status.Fraction = FileRead * std::min(float(system.BytesRead) / float(system.Files.Bytes), 1.0f);
		system.BytesRead += size * count;
		return count;
	}

	static aiReturn Seek(aiFile* handle, size_t offset, aiOrigin origin)
	{
		OpenFile& file = Of(handle);
		const size_t target = offset + (origin == aiOrigin_SET   ? 0
		                                : origin == aiOrigin_CUR ? file.Position
		                                                         : file.Size);
		if (target > file.Size)
			return aiReturn_FAILURE;
		file.Position = target;
		return aiReturn_SUCCESS;
	}

	FileSystem& System;
	const Content& Served;
	std::ifstream Stream{Served.File, std::ios::binary};
	size_t Size = Served.File.empty() ? Served.Text.size() : Served.Size, Position = 0;
};

aiFile* Open(aiFileIO* io, const char* name, const char*)
{
	FileSystem& system = *static_cast<FileSystem*>(io);
	Source& source = system.Files;
	const std::string wanted = std::string_view(name).starts_with("./") ? name + 2 : name;
	if (!source.IsGltf && !source.Contents.contains(wanted))
		source.Contents[wanted].Text = "# assimp refuses a short file.\n" + ReadMaterialFiles(source, wanted);
	const auto content = source.Contents.find(wanted);
	if (content == source.Contents.end())
		return nullptr;
	const aiFile functions{.ReadProc = OpenFile::Read,
	                       .TellProc = [](aiFile* file) { return OpenFile::Of(file).Position; },
	                       .FileSizeProc = [](aiFile* file) { return OpenFile::Of(file).Size; },
	                       .SeekProc = OpenFile::Seek};
	return new OpenFile{functions, system, content->second};
}

}

void Progress::Reach(float fraction)
{
	if (Cancelled)
		throw Error("the load was cancelled");
	Fraction = fraction;
}

Ref<const aiScene> RunAssimp(Source& source, Progress& progress)
{
	Library& library = GetLibrary();
	FileSystem system{{Open, [](aiFileIO*, aiFile* file) { delete &OpenFile::Of(file); }, nullptr}, source, progress};
	const std::lock_guard lock(library.Mutex);
	const aiScene* scene =
	    library.ImportFile(source.GetMainName(), source.IsGltf ? 0u : unsigned(aiProcess_Triangulate), &system);
	if (!scene)
		throw Error("it is damaged: {}", library.GetError());
	return {scene, library.Release};
}

}
