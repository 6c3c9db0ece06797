#pragma once

#include "model/nerf/FieldKind.h"

namespace tensorscope::nerf {

/// nerfacto and instant-ngp. It also recognises nerfstudio's other methods, to refuse them by name.
FieldKind nerfstudioKind();
/// NVlabs' own snapshots.
FieldKind instantNgpKind();
FieldKind torchNgpKind();
FieldKind hashNerfKind();

} // namespace tensorscope::nerf
