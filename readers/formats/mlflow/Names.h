#pragma once

#include "model/core/Properties.h"

// What both of MLflow's stores mean alike.
namespace tensorscope::mlflow {

inline const QString runNameTag = QStringLiteral("mlflow.runName");

/// `<experiment>/<run>`, the run by its tag, else its stored name, else its id.
QString runName(const QString& experiment, const QString& tagged, const QString& stored, const QString& id);
/// All are stored as text. One that is a JSON number is a number, and `True` and `False` are truth values.
Property parameterValue(const QString& text);

} // namespace tensorscope::mlflow
