#pragma once

#include "model/activations/NextTokens.h"
#include "model/compare/Parting.h"

class QIODevice;

// What `activations --json` prints. The keys are a promise to scripts.
namespace tensorscope {

void writeJson(QIODevice& out, const Overview& overview);
void writeJson(QIODevice& out, const Parting& parting);
void writeJson(QIODevice& out, const NextTokens& next);

} // namespace tensorscope
