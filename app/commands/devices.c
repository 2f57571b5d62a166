#include "app/commands/commands.h"
#include "solver/opencl/device.h"

#include <stdio.h>

bool command_devices(G_GNUC_UNUSED const struct arguments *arguments, struct error *error)
{
    g_autofree struct device_info *list = NULL;
    int count = 0;
    if (!device_list(&list, &count, error))
        return false;
    int chosen = device_default(list, count);
    for (int i = 0; i < count; i++) {
        const struct device_info *device = &list[i];
        g_autofree char *memory = g_format_size_full(device->memory, G_FORMAT_SIZE_IEC_UNITS);
        printf("%c %d  %s%s\n     %s, %d compute units, %s, %s\n     %s, driver %s\n", i == chosen ? '*' : ' ', i,
               device->name, i == chosen ? " (default)" : "", device->is_cpu ? "CPU" : "GPU", device->compute_units,
               memory, device->has_double ? "single and double precision" : "single precision only", device->platform,
               device->driver);
    }
    return true;
}
