#pragma once

#include "model/spec/Workspace.h"

namespace tensorscope {

/// The names of the settings that each spec has, under the spec's key.
using SettingNames = std::map<QString, QStringList>;

QStringList namesOf(const Fields& fields);

template <class... Specs>
SettingNames settingNamesOf()
{
    return {{Specs::key, namesOf(Specs().fields())}...};
}

/// What a workspace file holds that nothing reads, each with the nearest keys that something would. The
/// workspace is the one that was read from `json`, and `activationNames` are the settings of a model's input.
std::vector<Error> unknownKeys(const QByteArray& json, const Workspace& workspace, const SettingNames& specs,
                               const QStringList& activationNames);

} // namespace tensorscope
