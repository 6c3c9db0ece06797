#pragma once

#include "model/core/Properties.h"

// Trainers save access tokens among their settings, from where they would get into tables and screenshots.
namespace tensorscope {

void removeSecrets(Properties& settings);
/// Settings as JSON or as they were printed, with `<hidden>` for each secret.
QByteArray withSecretsHidden(const QByteArray& text);

} // namespace tensorscope
