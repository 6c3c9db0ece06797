#pragma once

#include "views/scene/Mesh.h"

class QIODevice;

// Files for ParaView, MeshLab and their kind. All are binary and little-endian. VTK's own writers would
// bring a dozen more libraries into every start of the program.
namespace tensorscope::nerf {

/// VTK image data. `values` holds `components` of them for each point of the grid.
void writeVti(QIODevice& file, const Grid& grid, const std::vector<float>& values, std::int64_t components,
              const char* name, const Task& task);
/// `colours` has one for each of the mesh's points, or is empty.
void writePly(QIODevice& file, const Mesh& mesh, const std::vector<Rgb>& colours, const Task& task);
void writeStl(QIODevice& file, const Mesh& mesh, const Task& task);

} // namespace tensorscope::nerf
