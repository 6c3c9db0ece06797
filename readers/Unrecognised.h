#pragma once

#include "readers/Format.h"

namespace tensorscope {

/// Whether it is a Git LFS pointer or a web page, which must not be read as the text that it is.
bool isStandIn(const QByteArray& head);

/// Why a file that no format claims is not what its name promises: a Git LFS pointer, an unfinished
/// download, a web page. Nothing if it may well be a raw dump.
std::optional<Error> diagnoseUnreadable(const Probe& probe);

/// Says that no format fits, and how to read the file as a raw dump.
Error unrecognisedError(const Probe& probe);

/// Whether its name is one that checkpoints and arrays usually have.
bool hasCheckpointName(const QString& name);

} // namespace tensorscope
