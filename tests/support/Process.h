#pragma once

#include <Engine/Core/Base.h>

#include <filesystem>
#include <string>
#include <vector>

/// A folder that is deleted with everything in it.
class TempFolder : Engine::Pinned
{
public:
	TempFolder();
	~TempFolder();

	std::filesystem::path operator/(const std::filesystem::path& name) const { return m_Path / name; }

	/// Writes a file, making its folders, and returns its path.
	std::filesystem::path Write(const std::filesystem::path& name, std::string_view bytes) const;

private:
	std::filesystem::path m_Path;
};

/// A child process, started without a shell. It is killed if it outlives this.
class Process : Engine::Pinned
{
public:
	struct Result
	{
		/// 128 plus the number, for a signal.
		int Status;
		/// Standard output and standard error together.
		std::string Output;
		size_t PeakBytes;
	};

	explicit Process(std::vector<std::string> command);
	~Process();

	Result Wait();
	/// What it has printed so far.
	std::string PeekOutput() const;

	int GetID() const { return m_ID; }

private:
	TempFolder m_Folder;
	int m_ID = 0;
};

inline Process::Result RunProcess(std::vector<std::string> command)
{
	return Process(std::move(command)).Wait();
}

/// A program that was built beside this one.
std::string GetProgram(const char* name);
