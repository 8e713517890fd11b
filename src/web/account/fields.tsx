import { Input } from '../ui/form.tsx';

export const EmailField = ({ autocomplete = 'username' }: { autocomplete?: string }) => (
  <Input
    name="email"
    label="E-mail address"
    inputMode="email"
    autocapitalize="off"
    autocomplete={autocomplete}
    required
    autofocus
  />
);

export const PasswordField = ({ name = 'password', label = 'Password' }) => (
  <Input name={name} label={label} type="password" autocomplete="current-password" required />
);

export const NewPasswordField = ({ name = 'password', label = 'Password', required = true }) => (
  <Input
    name={name}
    label={label}
    type="password"
    autocomplete="new-password"
    hint="At least 8 characters."
    required={required}
  />
);
