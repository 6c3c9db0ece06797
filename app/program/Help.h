#pragma once

#include "app/cli/Command.h"

// All of it is made from the commands' own descriptions, so none of it can fall behind them.
namespace tensorscope {

QString commandHelp(const Command::Info& info, const Fields& options);
QString programHelp(const Fields& windowOptions);

/// `-o, --output FILE`
QString flagSynopsis(const Field& option);

} // namespace tensorscope
