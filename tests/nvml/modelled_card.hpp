#pragma once

#include <filesystem>
#include <optional>

/// What the stand-in's card in this folder draws now, with noise. Nothing if it has no model.
std::optional<double> modelled_watts(const std::filesystem::path& card);
